import shlex
from datetime import UTC, datetime
from pathlib import Path

import pytest

from chessclock.tournament.files import read_tournament
from tests.support.tournaments import EVENING_CSV as CSV
from tests.support.tournaments import EVENING_PGN as PGN
from tests.support.tournaments import EVENING_SWISS_MANAGER as SWISS_MANAGER
from tests.support.tournaments import EVENING_TRF as TRF
from tests.support.tournaments import (
    FORFEIT,
    results_file,
    written,
)

DRAW = ("2", "inès", "Bo", "1/2-1/2")
NO_SHOW = ("Round 2", "Uma", "Jörg", "0-1", FORFEIT)


def changed(text, *pairs):
    for old, new in pairs:
        assert old in text
        text = text.replace(old, new, 1)
    return text


def by_bytes(trf):
    return changed(trf, ("Jörg ", "Jörg"), ("Inès ", "Inès"))


FILLED_TRF = changed(
    TRF,
    ("0.0    1", "1.0    1"),
    ("1.0    2     5 b 1     4 b  ", "1.5    2     5 b 1     4 b ="),
    ("0.5    3  0000 - H     5 b", "1.5    3  0000 - H     5 b +"),
    ("1.0    4     1 b 1     2 w  ", "1.5    4     1 b 1     2 w ="),
    ("3 w  ", "3 w -"),
)
FILLED = {
    "trf": (TRF, FILLED_TRF, "cp1252"),
    "trf padded by bytes": (by_bytes(TRF), by_bytes(FILLED_TRF), "utf-8"),
    "trf with a penalty": (
        changed(TRF, ("1.0    2", "0.5    2")),
        changed(FILLED_TRF, ("1.5    2", "1.0    2")),
        "utf-8",
    ),
    "swiss-manager": (
        SWISS_MANAGER,
        changed(
            SWISS_MANAGER,
            ("4;2;0;0;;0:0", "4;2;0,5;0,5;;0,5:0,5"),
            ("5;3;0;0;;0:0", "5;3;0;1;K;0:1K"),
        ),
        "utf-8",
    ),
    "pgn": (
        PGN,
        changed(
            PGN,
            ('"*"]\n\n*', '"1/2-1/2"]\n\n1/2-1/2'),
            ('"*"]\n\n*', '"0-1"]\n[Termination "forfeit"]\n\n0-1'),
        ),
        "utf-8-sig",
    ),
    "csv": (CSV, changed(CSV, ("Bo,", "Bo,1/2-1/2"), ("Jörg,", "Jörg,0-1F")), "utf-16"),
    "csv with no result column": (
        'Round 2\rWhite;Black\r"Inès"; Bo \rUma;Jörg\x1a',
        'Round 2\rWhite;Black;result\r"Inès"; Bo ;1/2-1/2\rUma;Jörg;0-1F\x1a',
        "cp1252",
    ),
}


def fill(cli, *games):
    return cli("pairings", "fill", "file", results_file(*games), "--output", "out")


@pytest.mark.parametrize("kind", FILLED)
def test_results_go_in_and_every_other_byte_stays(cli, kind):
    before, after, encoding = FILLED[kind]
    written("names.trf", TRF)
    written("file", before, encoding)
    outcome = fill(cli, DRAW, NO_SHOW)
    assert (outcome.status, outcome.out) == (0, "Filled in 2 results; none is missing.\n")
    assert Path("out").read_bytes() == after.encode(encoding)
    # Read back, the file agrees with the results, so a second time changes nothing.
    assert cli("pairings", "fill", "out", "results.toml", "-o", "again").status == 0
    assert Path("again").read_bytes() == after.encode(encoding)


def test_boards_keep_their_numbers_as_results_come_in(cli):
    written("file", TRF)
    fill(cli, ("2", "Uma", "Jörg", "0-1"))
    boards = read_tournament(Path("out")).round("2").boards
    assert [(each.white, each.result) for each in boards] == [("Inès", "*"), ("Uma", "0-1")]


@pytest.mark.parametrize(
    ("games", "report", "mended"),
    [
        ([("2", "Bo", "Inès", "1-0")], "Bo 1-0 Inès): colours reversed", "0-1"),
        ([("2", "Bo", "Inès", "0-1", FORFEIT)], "If it was Inès 1-0F Bo in round 2", "1-0F"),
        ([("2", "Inès", "Bob", "1-0")], "the file has round 2, board 1: Inès - Bo", "1-0"),
        ([("2", "Bo", "Agnes", "1-0")], "belongs to no pairing", "0-1"),
        ([("3", "Ines", "Bo", "1-0")], "belongs to no pairing", "1-0"),
        ([("", "Bo", "Inès", "1-0")], "it has no round", "0-1"),
        ([("2", "Cy", "Di", "1-0")], "If it should not count", "*"),
        ([("1", "Ada", "Inès", "1-0")], "disagrees with the file, which has 0-1", "*"),
        ([("2", "Ada", None, "1/2-1/2")], "disagrees with the file, which has 1", "*"),
        ([DRAW, ("2", "Inès", "Bo", "1-0")], "Inès 1-0 Bo): they disagree", "1-0"),
    ],
)
def test_a_doubtful_result_is_left_out_with_a_command_that_mends_it(cli, games, report, mended):
    written("file", TRF)
    words = "pairings", "fill", "file", results_file(*games, name="b 1.toml"), "--output", "out"
    outcome = cli(*words)
    assert (outcome.status, Path("out").read_bytes()) == (1, TRF.encode())
    assert report in outcome.out
    command = next(line for line in outcome.out.splitlines() if line.startswith("    chessclock"))
    assert cli(*shlex.split(command)[1:]).status == 0
    assert "Not used" not in cli(*words).out
    assert str(read_tournament(Path("out")).round("2").board(1).score) == mended


def test_rounds_that_nobody_has_begun_take_one_line(cli):
    cli("pairings", "round-robin", written("names", "A\nB\nC\nD\nE\n"), "--output", "file")
    assert fill(cli, ("1", "B", "E", "1-0")).out.splitlines() == [
        "Missing: round 1, board 2: C - D",
        "Not begun: rounds 2 to 5 (8 games)",
        "Filled in 1 result; 9 games still missing.",
    ]


def test_last_weeks_game_in_a_file_with_no_title_is_pointed_out(cli):
    written("file", CSV)
    outcome = fill(cli, DRAW, (*NO_SHOW[:4], {"started": datetime(2026, 3, 13, tzinfo=UTC)}))
    assert "from 2026-03-06 to 2026-03-13; --since" in outcome.out
    again = cli("pairings", "fill", "file", "results.toml", "--since", "2026-03-13", "-o", "out")
    assert "Missing: round 2, board 1" in again.out


def test_false_starts_earlier_rounds_and_other_events_are_no_trouble(cli):
    written("file", PGN)
    outcome = fill(
        cli,
        ("2", "Inès", "Bo", "1-0", {"event": "Winter rapid"}),
        ("1", "Ada", "Inès", "0-1"),
        ("2", "Inès", "Bo", "*"),
        (*DRAW, {"armageddon": True, "event": "Spring rapid"}),
        ("2", "Uma", "Jörg", "*"),
    )
    assert [each.result for each in read_tournament(Path("out")).pairings] == ["0-1", "*"]
    assert outcome.status == 0
    assert outcome.out.splitlines() == [
        "Missing: round 2, board 2: Uma - Jörg (game 0005r has no result)",
        'Passed over: 1 game of another event, "Winter rapid"',
        "Filled in 1 result; 1 game still missing.",
    ]


@pytest.mark.parametrize(
    ("title", "result"),
    [("Marathon Cup, 5 Sept", "1-0"), ("Marathon Cup (März)", "1-0"), ("Junior Cup", "*")],
)
def test_a_date_in_a_title_is_no_other_event_but_a_word_like_a_month_is(cli, title, result):
    written("file", changed(PGN, ("Spring rapid", "Marathon Cup")))
    own = "2", "Inès", "Bo", "0-1", {"event": "Marathon Cup"}
    fill(cli, own, ("2", "Uma", "Jörg", "1-0", {"event": title}))
    assert [each.result for each in read_tournament(Path("out")).pairings] == ["0-1", result]


def test_games_that_all_have_another_title_count_but_not_in_silence(cli):
    written("file", PGN)
    outcome = fill(cli, ("2", "Inès", "Bo", "1-0", {"event": "Friday"}))
    assert 'counting games of "Friday" for "Spring rapid"' in outcome.err


def test_inputs_are_not_overwritten_unasked(cli):
    words = ("pairings", "fill", written("file", TRF), results_file(DRAW, NO_SHOW))
    assert "--force" in cli(*words, "--output", "./file").err
    assert cli(*words, "--output", "results.toml", "--force").status == 2
    assert (cli(*words).out, Path("file").read_bytes()) == (FILLED_TRF, TRF.encode())
    assert cli(*words, "--output", "file", "--force").status == 0
    assert Path("file").read_bytes() == FILLED_TRF.encode()
