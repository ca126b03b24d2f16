"""Three players who have never read the book, and do only what the service suggests."""

from itertools import count

from harness.processes import Server

TASK = "{ step options }"


class Newcomer:
    def __init__(self, guide, number):
        self.client = guide.invite("PLAYER", f"Player {number}")
        self.number = number
        self.draft = self.client.do("startDraft", "Draft { id }")["id"]
        self.names = (f"Place {number}.{n}" for n in count())

    def take_turn(self, others):
        """Do the first thing that is ours to do. Gives False once the character is finished."""
        query = f"query ($id: ID!) {{ draft(id: $id) {{ guidance {{ next {TASK} }} }} }}"
        tasks = self.client.query(query, id=self.draft)["draft"]["guidance"]["next"]
        task = next((t for t in tasks if t["step"] != "SET_STARTING_SITE"), None)
        if task:
            first, *rest = task["step"].lower().split("_")
            options = task["options"][self.number :] + task["options"][: self.number]
            fields = self.fields(task["step"], options, others)
            self.client.do(first + "".join(map(str.title, rest)), **fields)
        return not task or task["step"] != "FINISH_DRAFT"

    def fields(self, step, options, others):
        first = next(iter(options), None)
        if step in ("PLACE_CULTURE", "PLACE_PRAXIS_HUB"):
            return self.somewhere(step, first)
        return {"draft": self.draft} | {
            "CHOOSE_KITH": {"kith": first},
            "CHOOSE_ANCESTRAL_CULTURE": {"culture": first},
            "CHOOSE_HOME_CULTURE": {"culture": first},
            "CHOOSE_AFFINITIES": {"affinities": options[:2]},
            "CHOOSE_PRAXIS": {"praxis": first},
            "CHOOSE_CAREER": {"vocations": options[:3]},
            "ADD_FURTHER_TRAIT": {"trait": first, "sharedWith": others[0], "experience": "War."},
            "UPDATE_DRAFT": {"name": first},
            "FINISH_DRAFT": {},
        }[step]

    def somewhere(self, step, what):
        regions = self.client.campaign("regions { id name }")["regions"]
        blank = [region["id"] for region in regions if not region["name"]]
        if step == "PLACE_PRAXIS_HUB":
            return {"praxis": what, "region": regions[0]["id"], "marker": "TRIANGLE"}
        if not blank:
            return {"culture": what, "region": regions[self.number]["id"], "relations": "Well."}
        names = {"regionName": next(self.names), "hub": next(self.names), "terrain": "hills"}
        return {"culture": what, "region": blank[0], **names}


def test_three_players_go_from_an_empty_map_to_finished_sheets(tmp_path):
    with Server(tmp_path) as server:
        guide = server.admin.found()
        guide.do("drawMap", water="the Grey Sea")
        table = [Newcomer(guide, number) for number in range(3)]
        drafts, busy = [player.draft for player in table], table
        for _ in range(30):
            busy = [p for p in busy if p.take_turn([id for id in drafts if id != p.draft])]
            creation = guide.campaign("creation { step sharedSites { place { region marker } } }")
            if creation["creation"]["step"] == "SET_STARTING_SITE":
                guide.do("setStartingSite", site=creation["creation"]["sharedSites"][0]["place"])
        world = guide.campaign("creation { step } drafts { id } regions { name } ties { relation }")
        sheets = [p.client.get(f"/v1/characters/{p.draft}/sheet").json() for p in table]
    assert (busy, world["drafts"], world["creation"]["step"]) == ([], [], None)
    assert all(region["name"] for region in world["regions"])
    assert world["ties"] == [{"relation": "SHARED_PAST"}] * 9
    for sheet in sheets:
        assert [trait["rating"] for trait in sheet["traits"]] == [4, 3, 3, 2, 2, 2, 1, 1, 1, 1]
        assert (len(sheet["boons"]), sheet["wealth"]) == (3, 50)
