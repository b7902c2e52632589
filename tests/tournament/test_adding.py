"""`results add --pairings`, and the commands that must agree with it."""

import json
from datetime import datetime, timedelta
from pathlib import Path

import pytest

from chessclock.files import folders
from chessclock.tournament.files import read_tournament

LEAGUE = "round,white,black\n1,Ida,Jon\n1,Kim,Lee\n2,Jon,Kim\n2,Lee,Ida\n"
LAST_WEEK = f"--date={datetime.now().astimezone().date() - timedelta(days=7)}"


@pytest.fixture(autouse=True)
def _league(cli):
    Path("p.csv").write_text(LEAGUE)


def add(cli, board, result, *words, file="p.csv"):
    return cli("results", "add", "--pairings", file, "--board", board, f"--result={result}", *words)


def scorers(cli, file="p.csv"):
    players = json.loads(cli("results", "standings", file, "--format", "json").out)["players"]
    return {each["name"]: each["points"] for each in players if each["points"]}


def test_every_command_knows_of_a_result_that_is_added_to_hand_made_pairings(cli):
    add(cli, 1, "1-0", "--event", "League")
    add(cli, 2, "1-0")
    assert scorers(cli) == {"Ida": 1, "Kim": 1}
    assert "League · Round 2" in cli("pairings", "show", "p.csv").out
    cli("pairings", "fill", "p.csv", "--output", "p.csv", "--force")
    assert "can only be corrected" in add(cli, 1, "*", "--round=1").err
    add(cli, 1, "0-1", "--round=1")
    assert "a newer result for 1 board" in cli("pairings", "show", "p.csv", "--round=1").err
    assert "still counts there" in cli("results", "remove", "1").err


def test_the_pairings_are_shown_even_if_the_results_file_is_damaged(cli):
    add(cli, 1, "1-0")
    folders.default_results().write_text("garbage [")
    outcome = cli("pairings", "show", "p.csv")
    assert (outcome.status, "Ida" in outcome.out, "results.toml" in outcome.err) == (0, True, True)


@pytest.mark.parametrize(
    ("answer", "points"), [("--continue", {"Ida": 1, "Lee": 1}), ("--afresh", {"Lee": 1})]
)
def test_nothing_is_guessed_about_last_weeks_games(cli, answer, points):
    cli("results", "add", "--white=Ida", "--black=Jon", "--round=1", "--result=1-0", LAST_WEEK)
    for _ in range(2):
        assert "Add --continue or --afresh" in add(cli, 2, "0-1").err
    assert add(cli, 2, "0-1", answer).status == 0
    assert scorers(cli) == points


def test_a_renamed_pairings_file_keeps_its_results(cli):
    add(cli, 1, "1-0")
    Path("p.csv").rename("friday.csv")
    assert add(cli, 2, "1-0", file="friday.csv").status == 2
    add(cli, 2, "1-0", "--continue", file="friday.csv")
    assert scorers(cli, "friday.csv") == {"Ida": 1, "Kim": 1}


def test_a_refused_result_does_not_answer_for_the_hall(cli, window):
    add(cli, 1, "1-0", LAST_WEEK)
    refused = add(cli, 1, "0-1")
    assert ("Found 1 saved game" in refused.err, "has 1-0 already" in refused.err) == (True, True)
    assert "Found 1" in window("hall", "p.csv", "5", "--port", "0").see("Type C or A").text


def test_results_in_several_files_are_one_event(cli):
    add(cli, 1, "1-0", "a.toml")
    add(cli, 2, "1-0", "b.toml")
    assert "Round 2, board 1: Jon 1-0 Kim" in add(cli, 1, "1-0").out
    assert "in place of 1-0" in add(cli, 1, "0-1", "--round=1", "b.toml").out
    assert scorers(cli) == {"Jon": 2, "Kim": 1}


def test_a_filled_copy_forgets_the_event_whose_file_it_replaces(cli):
    add(cli, 2, "1-0")
    cli("pairings", "fill", "p.csv", "--output", "played.csv")
    Path("week2.csv").write_text(LEAGUE)
    cli("results", "add", "b1.toml", "--white=Ida", "--black=Jon", "--round=1", "--result=0-1")
    cli("pairings", "fill", "week2.csv", "b1.toml", "--output", "played.csv", "--force")
    assert scorers(cli, "played.csv") == {"Jon": 1}


def test_fill_warns_when_it_renumbers_the_boards_of_another_programs_trf(cli):
    Path("players.txt").write_text("Ida\nJon\nKim\nLee\n")
    trf = Path("f.trf")
    cli("pairings", "swiss", "players.txt", "--rounds", 2, "--output", trf)
    add(cli, 1, "1-0", file=trf)
    add(cli, 2, "0-1", file=trf)
    cli("pairings", "next", trf)
    add(cli, 1, "0-1", "--round=1", file=trf)
    add(cli, 2, "1-0", "--round=1", file=trf)
    assert "renumbered" not in cli("pairings", "fill", trf, "--output", "ours.trf").err
    trf.write_text(trf.read_text().replace("### Boards", "### Tables"))
    assert "renumbered the boards of round 2" in cli("pairings", "fill", trf, "-o", "x.trf").err
    assert read_tournament(Path("x.trf")).rounds[1] != read_tournament(Path("ours.trf")).rounds[1]
