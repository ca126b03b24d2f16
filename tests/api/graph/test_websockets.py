"""What one WebSocket may have running at once."""

from awen_api.graph.websockets import MAX_OPERATIONS_A_SOCKET

FOLLOW = {"query": "subscription { changes { revision } }"}


def test_one_operation_too_many_is_refused_with_a_code_until_another_ends(guide):
    with guide.http.websocket_connect("/graphql", ["graphql-transport-ws"]) as socket:

        def subscribe(id):
            socket.send_json({"type": "subscribe", "id": id, "payload": FOLLOW})
            return socket.receive_json()

        bearer = {"Authorization": f"Bearer {guide.token}"}
        socket.send_json({"type": "connection_init", "payload": bearer})
        socket.receive_json()
        assert {subscribe(str(n))["type"] for n in range(MAX_OPERATIONS_A_SOCKET)} == {"next"}
        refused = subscribe("extra")
        assert (refused["type"], refused["id"]) == ("error", "extra")
        assert refused["payload"] == [
            {
                "message": "This WebSocket already has 100 operations running. End one first.",
                "extensions": {"code": "RATE_LIMITED", "options": []},
            }
        ]
        socket.send_json({"type": "complete", "id": "0"})
        assert subscribe("extra")["type"] == "next"
