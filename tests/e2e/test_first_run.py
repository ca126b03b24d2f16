from harness.processes import Server, rows_of, submit


def test_a_campaign_a_roll_and_a_table_from_the_worker_survive_a_restart(tmp_path):
    with Server(tmp_path) as server:
        guide = server.admin.found()
        heidrun = guide.add_character()
        roll = {"character": heidrun, "calls": ["Raider", "Jotunn"], "threat": 3}
        exchange = guide.do("rollExchange", "Exchange { id successes }", key="first", **roll)
        sheet = guide.get(f"/v1/characters/{heidrun}/sheet").json()
        job = submit(guide, dice=[3, 4], against=[3])
        rows = rows_of(guide, job)
    assert (sheet["name"], len(sheet["traits"])) == ("Heidrun", 10)
    assert [row["win_exact"] for row in rows] == ["1/2", "173483/279936"]

    with Server(tmp_path) as server:
        guide = server.anyone.using(guide.token)
        assert (
            guide.do("rollExchange", "Exchange { id successes }", key="first", **roll) == exchange
        )
        listed = guide.campaign("exchanges(last: 10) { nodes { id successes } }")
        assert listed["exchanges"]["nodes"] == [exchange]
        assert guide.get(f"/v1/characters/{heidrun}/sheet").json() == sheet
        assert rows_of(guide, job) == rows
