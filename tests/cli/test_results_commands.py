import json
from pathlib import Path

import pytest
from rich.cells import cell_len

from chessclock.records import revisions
from tests.support.board import games_in
from tests.support.records import record

ONE, TWO = Path("one.toml"), Path("two.toml")


@pytest.fixture
def night():
    revisions.save(ONE, record("aaaa", "Ana", "Ben", round="1", event="Club night"))
    revisions.save(ONE, record("bbbb", "王小明", "ana", round="11", result="*", termination="quit"))
    revisions.save(TWO, record("bbbb", "王小明", "ana", round="11", result="1/2-1/2", revision=2))
    revisions.save(TWO, record("cccc", "Ben", "Zoë", result="1/2-1/2", armageddon=True))
    revisions.save(TWO, record("dddd", "White", "Black"))


def ids(outcome):
    return [line.split()[1] for line in outcome.out.splitlines()[1:]]


def test_a_game_counts_once_at_its_highest_revision(cli, night):
    outcome = cli("results", ONE, TWO, ONE)
    assert (ids(outcome), outcome.err) == (["aaaa", "bbbb", "cccc", "dddd"], "")
    assert len({cell_len(line[: line.index("5+3")]) for line in outcome.out.splitlines()[1:]}) == 1
    rows = [line.split() for line in cli("results", "standings", "*.toml").out.splitlines()[1:]]
    assert [row[1:3] for row in rows] == [
        ["Ana", "1.5"],
        ["Zoë", "1.0"],
        ["王小明", "0.5"],
        ["Ben", "0.0"],
    ]


@pytest.mark.parametrize(
    ("option", "value", "found"),
    [("--player", "ANA", "aaaa bbbb"), ("--round", "1", "aaaa"), ("--event", "club", "aaaa")],
)
def test_filters(cli, night, option, value, found):
    assert ids(cli("results", "list", ONE, TWO, option, value)) == found.split()


def test_conflicting_copies_are_reported_until_one_is_amended(cli, night):
    revisions.save(TWO, record("aaaa", "Ana", "Ben", result="0-1"))
    assert "conflict: game aaaa" in cli("results", ONE, TWO).err
    assert cli("results", "set", ONE, TWO, "aaaa", "--result", "draw", "--black", "Bo").status == 0
    assert cli("results", ONE, TWO).err == ""
    game = games_in(ONE)[0]
    assert (game["result"], game["black"]["name"], game["revision"]) == ("1/2-1/2", "Bo", 2)
    assert 'black from "Ben" to "Bo"' in cli("results", "show", ONE, "1").out


@pytest.mark.parametrize(
    "words", ["set one.toml 1", "set one.toml 9 --white A", "set one.toml 1 --result 2-0",
              "export one.toml --format xls", "export one.toml --format csv --output one.toml",
              "list one.toml tow.toml"],
)  # fmt: skip
def test_a_bad_request_changes_nothing(cli, night, words):
    before = ONE.read_bytes()
    assert (cli("results", *words.split()).status, ONE.read_bytes()) == (2, before)


def test_show_draws_the_clocks_the_thinks_and_the_corrections(cli, board):
    game = board("5")
    game.move(0, 10, 5, 275, 5, 3, 5)
    game.type("pab+1\r\r")
    game.close()
    text = cli("results", "show").out
    chart = [line.partition("│")[2] for line in text.splitlines() if "│" in line]
    assert ("W" in chart[-1], "B" in "".join(chart[:2])) == (True, True)
    assert "White's longest thinks: 04:35 on move 2" in text
    assert "2 moves under 00:30 from move 2, lowest 00:12 at move 3" in text
    assert "Correction at move 4: Black's time changed by +60 s" in text


def test_exports_go_to_standard_output_or_a_file(cli, night):
    assert len(json.loads(cli("results", "export", ONE, "--format", "json").out)["games"]) == 2
    assert cli("results", "export", ONE, TWO, "--output", "all.pgn").out == ""
    assert Path("all.pgn").read_text("utf-8").count("[Event ") == 4


@pytest.mark.parametrize("words", ["", "standings", "show", "empty.toml", "missing.toml"])
def test_no_games_gets_a_helpful_line(cli, words):
    Path("empty.toml").touch()
    outcome = cli("results", *words.split())
    assert (outcome.status, outcome.out.startswith("No games in")) == (0, True)


def test_a_strangers_results_stay_text(cli, night):
    ONE.write_text(ONE.read_text("utf-8").replace("Ben", "\\u001b[2J\\u202e"), "utf-8")
    for words in (["list"], ["standings"], ["show", "1"], ["export"]):
        text = cli("results", *words, ONE).out
        assert ("\ufffd[2J" in text, "\x1b" in text, "\u202e" in text) == (True, False, False)
