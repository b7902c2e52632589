from datetime import UTC, datetime

from chessclock.records.record import GameRecord


def record(game_id, white="Ana", black="Ben", **values):
    def player(name):
        lists = {"move_times": [2.5, 290.0, 9.0], "clocks": [300.5, 13.5, 7.5]}
        return {"name": name, "moves": 3, "remaining": 7.5, **lists}

    defaults = {"revision": 1, "started": datetime(2026, 3, 6, 19, 30, tzinfo=UTC)}
    defaults |= {"control": "5+3", "result": "1-0", "termination": "result"}
    return GameRecord(id=game_id, white=player(white), black=player(black), **defaults | values)
