import gzip
import json
import os
import shutil
import subprocess
from datetime import timedelta

import pytest

from config.errors import UserError
from tests.support.feeds import append, t3s
from tools.feeds.feed import Feed
from tools.ingest.files import MAX_LINE_LENGTH

MARK = "-- MARK --\n"


def rename(log):
    log.rename(f"{log}.1")


def copy_and_truncate(log):
    shutil.copy(log, f"{log}.1")
    log.write_text("")


def compress(log):
    log.with_name(f"{log.name}-20261104.gz").write_bytes(gzip.compress(log.read_bytes()))
    log.unlink()


@pytest.mark.parametrize("rotate", [rename, copy_and_truncate, compress])
@pytest.mark.parametrize(("whole_folder", "while_stopped"), [(False, False), (False, True), (True, False)])
def test_each_line_is_read_once_through_a_rotation(site, log, rotate, whole_folder, while_stopped):
    followed = log.parent if whole_folder else log
    append(log, MARK + t3s(*range(20)))
    assert site.follow(followed) == 21
    append(log, t3s(20, 21))
    rotate(log)
    append(log, t3s(21, 22) + MARK)  # lines that repeat the old file's are new events
    assert (site.follow(followed) if while_stopped else site.poll()) == 26
    assert (site.poll(after=60), site.status().lines, site.status().error) == (26, 26, None)


@pytest.mark.skipif(not shutil.which("logrotate"), reason="needs logrotate")
@pytest.mark.parametrize("how", ["create", "copytruncate\ncompress", "create\ncompress\ndelaycompress"])
def test_real_logrotate(site, log, tmp_path, how):
    (tmp_path / "conf").write_text(f"{log} {{\nrotate 5\n{how}\n}}\n")
    site.follow(log)
    for turn in range(0, 40, 10):
        append(log, t3s(*range(turn, turn + 7)))
        site.poll()
        append(log, t3s(*range(turn + 7, turn + 10)))
        subprocess.run(["logrotate", "-f", "-s", tmp_path / "state", tmp_path / "conf"], check=True)
    assert (site.poll(after=60), site.status().lines) == (40, 40)


def test_two_rotations_while_stopped_lose_nothing_and_older_copies_are_left_alone(site, log):
    ancient = log.with_name("modems.log.9")
    append(ancient, t3s(0))
    os.utime(ancient, (0, 0))
    append(log, t3s(1))
    assert site.follow(log) == 1
    for name, minute in (("modems.log.2", 2), ("modems.log.1", 3)):
        append(log, t3s(minute) + MARK)
        log.rename(log.with_name(name))
    append(log, t3s(4) + MARK)
    assert site.follow(log) == 7


def test_a_copy_that_is_seen_before_the_truncation_adds_nothing(site, log):
    append(log, t3s(1))
    site.follow(log)
    rename(log)
    append(log, t3s(2, 2))
    shutil.copy(log, f"{log}.2")
    assert site.poll(after=60) == 3


def test_a_file_that_is_moved_out_of_sight_is_read_to_its_end(site, log, tmp_path):
    append(log, t3s(1))
    site.follow(log)
    moved = log.rename(tmp_path / "archived")
    append(moved, t3s(2))
    assert site.poll() == 2
    assert "modems.log" in site.status().error


def test_a_file_that_comes_back_after_long_is_not_counted_again(site, log, tmp_path):
    append(log, t3s(1))
    site.follow(log)
    rename(log)
    append(log, t3s(2))
    assert site.poll() == 2
    away = log.rename(tmp_path / "away")
    site.poll(after=60)
    site.poll(after=3600)
    away.rename(log)
    assert site.poll() == 2


def test_a_truncated_file_is_read_from_its_start_even_if_it_has_outgrown_its_old_size(site, log):
    append(log, t3s(1, 2))
    site.follow(log)
    log.write_text(t3s(3, 4, 5))
    assert site.poll() == 5


def test_the_hole_that_a_writer_leaves_after_a_truncation_is_skipped(site, log):
    append(log, t3s(1))
    site.follow(log)
    log.write_bytes(bytes(3 * MAX_LINE_LENGTH) + t3s(2).encode())
    assert (site.poll(), site.status().dropped) == (2, 0)


def test_a_file_that_is_overwritten_with_an_overlapping_export_is_not_counted_twice(site, log):
    append(log, t3s(1, 2, 3))
    site.follow(log)
    log.write_text(t3s(2, 3, 4))
    assert site.poll() == 4


def test_a_half_written_line_waits_for_its_end(site, log):
    line = t3s(2)
    append(log, t3s(1) + line[:70])
    assert site.follow(log) == 1
    assert site.follow(log) == site.poll(after=120) == 1
    append(log, line[70:] + t3s(3).rstrip())
    assert site.poll() == site.operator.count("how many T3s?") == 2
    assert site.poll(after=601) == 3


def test_identical_lines_stay_separate_events_across_polls_and_restarts(site, log):
    site.follow(log)
    for total in (2, 4):
        append(log, t3s(1) + MARK)
        assert site.poll() == total
    append(log, t3s(1) + MARK)
    assert site.follow(log) == 6


def test_a_file_that_is_both_ingested_and_followed_is_stored_once(site, log):
    append(log, t3s(1, 1) + MARK)
    site.operator.ingest_paths(log)
    assert site.follow(log) == 3
    append(log, t3s(1, 2) + MARK)
    assert site.poll() == 6
    append(log, t3s(1) + MARK)
    assert site.operator.ingest_paths(log).rows == 2
    assert site.follow(log) == 8


def test_a_batch_that_was_stored_just_before_a_crash_is_not_stored_again(site, log, monkeypatch):
    append(log, t3s(1))
    site.follow(log)
    append(log, t3s(1, 1))

    def fail(*_, **__):
        raise UserError("The disk is full.")

    with monkeypatch.context() as patch, pytest.raises(UserError):
        patch.setattr(Feed, "count", fail)
        site.poll()
    append(log, t3s(1))
    rename(log)
    append(log, t3s(2))
    assert (site.follow(log), site.status().lines) == (5, 5)


def test_new_files_in_a_folder_are_read_whatever_their_format(site, log):
    site.follow(log.parent)
    (log.parent / "old").mkdir()
    append(log.parent / "old" / "week.gz", gzip.compress(t3s(1, 2).encode()))
    append(log.parent / "export.csv", "Date,log\n" + "".join(f',"{line}"\n' for line in t3s(2, 3).splitlines()))
    append(log.parent / "next.log.part", t3s(4))
    assert site.poll(after=3) == site.operator.count("how many T3s?") == 3


def test_an_export_that_never_stops_changing_is_shown_and_is_read_once_it_rests(site, log):
    append(log, "Date,log\n")
    site.follow(log)
    for minute in range(63):
        append(log, f',"{t3s(minute).rstrip()}"\n')
        site.now += timedelta(seconds=1)
        site.follower.poll()
    assert "keeps changing" in site.status().error
    assert (site.poll(after=60), site.status().error) == (63, None)


def test_json_lines_are_followed_line_by_line(site, log):
    first, second, third = (json.dumps({"host": "relay", "message": line}) + "\n" for line in t3s(1, 2, 3).splitlines())
    append(log, first + second)
    assert site.follow(log) == 2
    append(log, third)
    assert site.poll() == 3
    assert site.operator.ingest_paths(log).rows == 0


def test_a_file_that_cant_be_read_is_shown_and_does_not_stop_the_others(site, log):
    append(log.parent / "photo.png", b"\x89PNG\r\n\x1a\n" + bytes(range(256)) + b"\0")
    append(log, t3s(1))
    assert site.follow(log.parent) == site.poll(after=10) == 1
    assert "photo.png" in site.status().error
    (log.parent / "photo.png").unlink()
    site.poll(after=60)
    assert site.status().error is None


def test_a_line_over_the_limit_is_dropped_and_counted(site, log):
    append(log, t3s(1))
    site.follow(log)
    append(log, "x" * 5 * MAX_LINE_LENGTH + "\n" + t3s(2))
    assert (site.poll(), site.status().dropped) == (2, 1)


def test_a_long_compressed_backlog_is_shown_and_does_not_hold_up_a_live_file(site, log):
    site.follow(log.parent)
    backlog = "".join(f"{t3s(1).rstrip()} {number} {'.' * 2000}\n" for number in range(2500))
    append(log.parent / "archive.gz", gzip.compress(backlog.encode()))
    append(log, t3s(2))
    assert site.follower.poll()
    assert site.operator.count("how many T3s between 00:02 and 00:03 today?") == 1
    assert site.status().bytes_behind > 0
    assert (site.follow(log.parent), site.status().bytes_behind) == (2501, 0)


def test_a_feed_goes_quiet_and_comes_back(site, log):
    append(log, t3s(1))
    site.follow(log)
    site.poll(after=29 * 60)
    assert not site.status().quiet
    site.poll(after=60)
    assert site.status().quiet
    append(log, t3s(2))
    site.poll()
    assert not site.status().quiet
