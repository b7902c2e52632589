"""The hall loses no result, takes none of another evening, and shows the same on every screen."""

import json
import shlex
from datetime import timedelta
from pathlib import Path

import pytest

from chessclock.core.state import Status
from chessclock.files import replacing
from chessclock.hall.server.room_state import whole_room
from chessclock.hall.view import closing_lines
from chessclock.records import following
from chessclock.tournament.event import memory
from tests.support.hall import write_pairings
from tests.support.tournaments import results_file

HEADER = "round,board,white,black,result\n"


@pytest.fixture
def a_week_passes(monkeypatch):
    def advance():
        later = memory.now() + timedelta(days=7)
        monkeypatch.setattr(memory, "now", lambda: later)

    return advance


def scores(room):
    return [each[3] for each in whole_room(room.hall, room.time())["pairings"]]


def points(room):
    return {row[1]: row[2] for row in whole_room(room.hall, room.time())["standings"]}


def ranked(cli, *files):
    table = json.loads(cli("results", "standings", *files, "--format", "json").out)
    return {row["name"]: row["points"] for row in table["players"]}


def add(cli, room, words):
    assert cli("results", "add", room.results, *shlex.split(words)).status == 0
    room.settle()


@pytest.mark.parametrize("harm", ["delete", "older copy"])
def test_games_of_any_round_are_put_back_when_the_results_file_loses_them(hall, cli, harm):
    room = hall(rounds=2)
    room.table().type(" zmp1\r")
    room.settle()
    older = room.results.read_bytes()
    room.type("2r0\rn\r").settle()
    cli("results", "set", room.results, "1", "--result", "1/2-1/2")
    room.type("r1\r").settle()
    whole = room.saved()
    room.results.unlink() if harm == "delete" else room.results.write_bytes(older)
    room.close()
    assert sorted(room.saved(), key=str) == sorted(whole, key=str)
    assert [game["result"] for game in whole] == ["1/2-1/2", "0-1", "1-0"]


def test_a_result_is_put_back_even_if_the_hall_never_saw_it_in_the_file(hall):
    room = hall()
    room.table().type(" p1\r")
    room.worker.finish()
    room.results.unlink()
    room.settle()
    assert room.alerts == ["Results.toml had lost 1 game, now put back."]
    assert (room.type("c").alerts, room.saved()[0]["result"]) == ([], "1-0")


def test_restore_puts_back_an_events_games_also_those_entered_by_hand(hall, cli):
    room = hall().type("r1\rr=\r")
    room.close()
    room.results.unlink()
    assert "Put back 2 games" in cli("results", "restore", room.results).out
    assert ranked(cli, room.pairings, room.results)["Chen"] == 0.5


def test_quitting_while_every_write_fails_prints_the_results_and_how_to_enter_them(
    hall, cli, monkeypatch
):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    room = hall()
    with monkeypatch.context() as disk:
        disk.setattr(replacing, "sync_file", full)
        room.table().type(" p1\r")
        room.type("2r0\r").settle()
        assert (scores(room), "NOT SAVED" in room.alerts[0]) == (["1-0", "0-1"], True)
        closing = room.hall
        room.close()
    lines = list(closing_lines(closing))
    assert not any("Results are in" in line for line in lines)
    assert "  Round 1, board 1: Ana 1-0 Ben" in lines
    for command in (line for line in lines if line.startswith("    chessclock")):
        assert cli(*shlex.split(command)[1:]).status == 0
    assert ranked(cli, room.pairings, room.results) == {"Ana": 1, "Ben": 0, "Chen": 0, "Darya": 1}


@pytest.mark.parametrize("headless", [False, True])
def test_another_pairings_files_games_do_not_count_unasked(hall, cli, headless):
    room = hall(headless=headless).type("r1\rr1\r")
    room.close()
    room.pairings = Path("week2.csv")
    room.pairings.write_text(HEADER + "1,1,Ana,Ben,\n1,2,Chen,Emil,\n")
    room.start(typed="afresh")
    assert (scores(room), points(room), len(room.asked)) == (["", ""], {}, 0 if headless else 1)
    assert room.told.startswith("Found 1 saved game, played on 2")
    room.type("r0\r").kill()
    room.start()
    assert (scores(room), len(room.asked)) == (["0-1", ""], 0 if headless else 1)
    assert points(room) == ranked(cli, room.pairings, room.results)
    assert points(room) == {"Ana": 0, "Ben": 1, "Chen": 0, "Emil": 0}


@pytest.mark.parametrize(("typed", "round_name"), [("continue", "2"), ("afresh", "1")])
def test_a_week_later_the_arbiter_is_asked_once(hall, a_week_passes, typed, round_name):
    room = hall(rounds=2).type("r1\rr1\r")
    room.close()
    a_week_passes()
    for _ in range(2):
        room.start(typed=typed)
        assert (room.hall.round.name, len(room.asked)) == (round_name, 1)
        room.close()
    assert room.asked[0].startswith("Found 2 saved games")


def test_with_nobody_to_ask_a_championship_goes_on_from_week_to_week(hall, a_week_passes):
    room = hall(rounds=2, headless=True).type("r1\r")
    room.close()
    a_week_passes()
    room.start()
    assert (scores(room), room.told.endswith("That event goes on.")) == (["1-0", ""], True)


def test_pairings_that_were_rewritten_by_hand_are_another_event(hall):
    room = hall(headless=True).type("r1\r")
    room.close()
    room.pairings.write_text(HEADER + "1,1,Ana,Ben,\n1,2,Emil,Farah,\n")
    room.start()
    assert scores(room) == ["", ""]


def test_an_open_game_of_last_week_stays_out_of_a_new_results_file(hall):
    room = hall(rounds=3, headless=True).type("r1\rr1\r")
    room.settle()
    room.table().type(" zm").cut()
    room.close()
    room.devices.clear()
    room.results = Path("week2.toml").absolute()
    room.start()
    room.settle()
    assert (room.hall.round.name, room.hall.under_way, room.results.exists()) == ("1", [], False)


def test_continuing_with_another_results_file_takes_the_games_along(hall):
    room = hall().type("r1\r")
    room.close()
    room.results = Path("rescue.toml").absolute()
    room.start("continue")
    assert (scores(room), len(room.saved())) == (["1-0", ""], 1)


def test_afresh_ends_a_rehearsal_but_costs_a_restart_nothing(hall):
    room = hall().type("r1\r")
    room.close()
    room.start("afresh")
    assert scores(room) == ["", ""]
    room.type("r0\r").kill()
    room.start("afresh")
    assert (scores(room), "so it goes on" in room.told) == (["0-1", ""], True)
    room.type("r0\r").close()
    room.start("afresh")
    assert scores(room) == ["", ""]


def test_a_file_that_is_written_anew_starts_a_new_event_even_under_a_running_hall(hall, cli):
    Path("names.txt").write_text("Ana\nBen\nChen\nDarya\n")
    make = "pairings", "round-robin", "names.txt", "--output", "night.csv"
    cli(*make)
    room = hall(pairings=Path("night.csv")).type("r1\rr1\rn\r")
    room.settle()
    assert "the 2 games of today's earlier one will not count" in cli(*make).err
    room.settle()
    assert "this is a new event" in room.text()
    assert (room.hall.round.name, scores(room), room.asked) == ("1", ["", ""], [])
    assert not any(ranked(cli, "night.csv", room.results).values())


@pytest.mark.parametrize("first_title", ["Club Swiss 5 March\n", ""])
def test_with_one_round_to_a_file_a_new_title_drops_no_round(hall, cli, first_title):
    path = Path("round.csv")
    path.write_text(f"{first_title}{HEADER}1,1,Ana,Ben,\n")
    room = hall(pairings=path).type("r1\r")
    room.close()
    path.write_text(f"Club Swiss 12 March\n{HEADER}2,1,Ben,Ana,\n")
    room.start()
    room.type("r=\r").settle()
    assert points(room) == ranked(cli, path, room.results) == {"Ana": 1.5, "Ben": 0.5}


def test_games_from_elsewhere_count_whatever_the_date_in_their_title(cli):
    Path("round.csv").write_text(f"Club Swiss 12 March\n{HEADER}2,1,Ben,Ana,\n")
    results_file(
        ("1", "Ana", "Ben", "1-0", {"event": "Club Swiss 5 March"}),
        ("1", "Ben", "Cem", "1-0", {"event": "Club Blitz"}),
        ("2", "Ben", "Ana", "0-1", {"event": "Club Swiss 12 March"}),
    )
    assert ranked(cli, "round.csv", "results.toml") == {"Ana": 2, "Ben": 0}


@pytest.mark.parametrize("route", ["results set", "the desk", "R"])
def test_a_correction_beats_the_result_that_fill_wrote(hall, cli, route):
    room = hall()
    table = room.table().type(" zmp1\r")
    fill = "pairings", "fill", room.pairings, room.results, "--output", room.pairings, "--force"
    room.settle()
    cli(*fill)
    room.settle()
    if route == "results set":
        cli("results", "set", room.results, "1", "--result", "0-1")
    else:
        room.type("\rr0\r" if route == "the desk" else "r0\r")
    room.settle()
    assert (scores(room)[0], table.scene.headline) == ("0-1", "Ben (Black) wins · 0-1")
    assert ("0-1" in room.text(), room.alerts, points(room)["Ben"]) == (True, [], 1)
    assert ranked(cli, room.pairings, room.results)["Ben"] == 1
    assert "Corrected: round 1, board 1: Ana - Ben, from 1-0 to 0-1" in cli(*fill).out
    assert "Ana,Ben,0-1" in room.pairings.read_text()


@pytest.mark.parametrize(("which", "winner"), [(0, "Ben"), (1, "Ana")])
def test_any_other_disagreement_can_be_settled_in_either_direction(cli, which, winner):
    Path("p.csv").write_text(HEADER + "1,1,Ana,Ben,0-1\n")
    fill = "pairings", "fill", "p.csv", results_file(("1", "Ana", "Ben", "1-0")), "-o", "out.csv"
    commands = [line for line in cli(*fill).out.splitlines() if line.startswith("    chessclock")]
    assert cli(*shlex.split(commands[which])[1:]).status == 0
    assert (cli(*fill).status, ranked(cli, "out.csv")[winner]) == (0, 1)


def test_ten_evenings_of_one_name_draw_no_warning(cli):
    for day in range(10, 20):
        for white, black in (("Ana", "Ben"), ("Cem", "Dara")):
            game = f"--white {white} --black {black} --result 1-0 --round 1 --event Blitz"
            cli("results", "add", "r.toml", *game.split(), "--date", f"2026-03-{day}")
    assert cli("results", "r.toml").err == ""


@pytest.mark.parametrize("keys", ["f1\ru\r", "\rw3\r\r"])
def test_a_board_takes_a_result_from_elsewhere_after_any_ruling(hall, cli, keys):
    room = hall(boards=1, rounds=2).type(keys)
    room.settle()
    add(cli, room, "--round 1 --white Ana --black Ben --result 0-1")
    assert (scores(room), "Round 2 is open" in room.type("n\r").text()) == (["0-1"], True)


def test_the_files_are_followed_while_a_clock_runs(hall, cli):
    room = hall(boards=3)
    table = room.table().type(" ")
    add(cli, room, "--round 1 --white Chen --black Darya --result 1-0")
    assert whole_room(room.hall, room.time())["standings_note"] == "Round 1: 1 of 3 games is in"
    with room.pairings.open("a") as file:
        file.write("1,4,Goran,Hana,\n")
    add(cli, room, "--round 1 --white Farah --black Emil --result 1-0")
    assert (scores(room), table.scene.status) == (["", "1-0", "", ""], Status.RUNNING)
    assert "Farah 1-0 Emil in round 1: colours reversed" in room.alerts[0]
    assert "The pairings of round 1 have changed." in room.text()
    assert room.table(4).scene.info.names == ("Goran", "Hana")


def test_results_alone_are_no_change_of_the_round(hall, cli):
    room = hall()
    room.pairings.write_text(room.pairings.read_text().replace("Ben,", "Ben,1-0"))
    room.settle()
    assert (scores(room), "changed" in room.text()) == (["1-0", ""], False)


def test_a_postponed_game_does_not_hold_up_the_next_round(hall):
    room = hall(rounds=2).type("r1\r")
    assert "no result yet on board 2. You can enter" in room.type("n").text()
    room.type("\r").kill()
    room.start()
    room.type("r=\rr=\r").settle()
    assert room.hall.event.progress == "After round 2 of 2, with 1 game still to play"
    room.type("[2r0\r").settle()
    assert "The event is finished. Ana and Darya share first place" in room.type("]").text()


def test_a_result_entered_by_hand_can_be_undone(hall):
    room = hall().type("r1\r1u\r")
    room.settle()
    assert (scores(room), room.table().type(" ").scene.status) == (["", ""], Status.RUNNING)


def test_a_result_after_a_penalty_reaches_the_table_the_standings_and_the_exports(hall, cli):
    room = hall()
    table = room.table().type(" zmp1\r")
    room.settle()
    add(cli, room, f"--pairings {room.pairings} --round 1 --board 1 --result 1/2-0")
    assert (scores(room)[0], room.alerts) == ("1/2-0", [])
    room.wait(1)
    assert table.scene.headline == "Round 1: Ana 1/2-0 Ben"
    assert points(room)["Ana"] == ranked(cli, room.results)["Ana"] == 0.5
    assert '[ArbiterResult "1/2-0"]' in cli("results", "export", room.results).out
    assert "arbiter's decision · 1/2-0" in cli("results", "show", room.results).out


def test_a_table_lets_go_of_last_rounds_result_once_that_is_corrected(hall):
    room = hall(rounds=2)
    table = room.table().type(" zmp1\r")
    room.settle()
    room.type("2r0\rn\r").settle()
    assert table.scene.headline == "Ana (White) wins · 1-0"
    room.type("[r0\r").settle()
    room.wait(1)
    assert "1-0" not in table.scene.headline


def test_three_keys_give_a_running_board_its_result(hall):
    room = hall()
    first, second = room.table(1).type(" z"), room.table(2).type(" z")
    assert "still running" in room.type("r1").text()
    room.type("\r").settle()
    room.type("r0\r").settle()
    assert scores(room) == ["1-0", "0-1"]
    assert [table.clock["status"] for table in (first, second)] == ["over", "over"]


def test_a_result_that_is_taken_back_leaves_no_game(hall, cli):
    room = hall().type("r1\r1u\r")
    room.settle()
    room.type("r0\r").settle()
    listed = cli("results", room.results)
    assert (len(listed.out.splitlines()), "0-1" in listed.out, listed.err) == (2, True, "")


def test_taking_back_a_result_that_the_file_has_is_reported(hall, cli):
    room = hall().type("r1\r")
    room.settle()
    cli("pairings", "fill", room.pairings, "--output", room.pairings, "--force")
    cli("results", "set", room.results, "1", "--result", "*")
    room.settle()
    assert "taken back, but the file has 1-0" in room.alerts[0]
    room.type("1r0\r").settle()
    assert (scores(room)[0], room.alerts) == ("0-1", [])


def test_commands_take_no_game_of_last_week_for_a_file_rewritten_by_hand(hall, cli, a_week_passes):
    room = hall().type("r1\rr1\r")
    room.close()
    a_week_passes()
    room.pairings.write_text(f"{HEADER}1,1,Ana,Ben,\n1,2,Chen,Emil,\n")
    assert "Ana,Ben,\n" in cli("pairings", "fill", room.pairings).out
    assert not any(ranked(cli, room.pairings).values())
    cli("results", "add", "--pairings", room.pairings, "--board", "1", "--result", "0-1")
    assert [game["result"] for game in room.saved()] == ["1-0", "1-0", "0-1"]
    assert ranked(cli, room.pairings)["Ben"] == 1


def test_commands_count_a_correction_that_the_results_file_has_lost(hall, cli):
    room = hall().type("r1\r")
    room.settle()
    older = room.results.read_bytes()
    room.type("1r0\r").close()
    room.results.write_bytes(older)
    filled = cli("pairings", "fill", room.pairings)
    assert ("Ana,Ben,0-1" in filled.out, "results restore" in filled.err) == (True, True)


def test_a_correction_follows_the_event_from_one_results_file_to_another(hall):
    room = hall().type("r1\r")
    first = room.results
    for room.results, keys in ((first.with_name("other.toml"), "1r0\r"), (first, "")):
        room.close()
        room.start()
        room.type(keys).settle()
        assert (scores(room)[0], room.alerts) == ("0-1", [])


def test_commands_mean_the_halls_round_and_not_a_postponed_games(hall, cli):
    room = hall(rounds=2).type("r1\rn\r")
    room.settle()
    assert "Round 2" in cli("pairings", "show", room.pairings).out
    add(cli, room, f"--pairings {room.pairings} --board 2 --result 0-1")
    assert scores(room) == ["", "0-1"]


def test_a_pairings_file_that_was_deleted_is_put_back(hall):
    room = hall()
    whole = room.pairings.read_bytes()
    room.pairings.unlink()
    room.close()
    assert room.pairings.read_bytes() == whole


def test_a_postponed_game_is_named_until_it_has_its_result(hall):
    room = hall(rounds=2).type("r1\rn\r").type("r1\rr1\r")
    room.settle()
    reminder = "Still to play: round 1, board 2: Chen - Darya."
    assert (reminder in room.text(200), reminder in closing_lines(room.hall)) == (True, True)


def test_fill_says_nothing_of_other_peoples_friendly_games(cli):
    cli("results", "add", "--white", "Ida", "--black", "Jon", "--result", "1-0")
    filled = cli("pairings", "fill", write_pairings())
    assert (filled.status, "Ida" in filled.err) == (0, False)


def test_fill_says_nothing_of_another_halls_games(hall, cli):
    room = hall().type("r1\r")
    room.close()
    Path("league.csv").write_text(f"{HEADER}1,1,Ana,Jon,\n")
    filled = cli("pairings", "fill", "league.csv", room.results)
    assert (filled.status, "Ben" in filled.err) == (0, False)


@pytest.mark.parametrize("keys", [" zm", ""])
def test_a_table_that_is_cut_off_gets_a_new_pairing_only_if_it_has_not_begun(hall, keys):
    room = hall(boards=1)
    table = room.table()
    table.cut()
    table.type(keys)
    room.pairings.write_text(f"{HEADER}1,1,Ana,Chen,\n")
    room.settle()
    assert "a new pairing waits" in room.alerts[0]
    table.connect()
    room.settle()
    room.wait(1)
    expected = ("Ben", 3) if keys else ("Chen", 0)
    assert (table.scene.info.black, room.game().version) == expected


def test_a_new_result_costs_no_reading_of_the_older_games(hall, monkeypatch):
    results_file(*[(str(n), "Old", "Timer", "1-0") for n in range(1, 31)])
    room, parsed, games_in = hall(), [], following.games_in
    monkeypatch.setattr(
        following, "games_in", lambda *a, **k: parsed.append(a) or games_in(*a, **k)
    )
    room.type("r1\r").settle()
    assert (scores(room)[0], len(parsed) <= 2) == ("1-0", True)


def test_a_running_hall_takes_a_result_that_is_added_to_another_file(cli, hall):
    room = hall()
    cli("results", "add", "other.toml", "--pairings", room.pairings, "--board=2", "--result=0-1")
    assert "1 finished" in room.settle().text()
    assert (room.alerts, room.saved()[0]["result"]) == ([], "0-1")
