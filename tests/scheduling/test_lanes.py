"""Turns in the queue."""

import asyncio

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mlp_lab.runtime.refusals import RefusalError
from mlp_lab.scheduling import lanes
from mlp_lab.scheduling.lanes import Lane, Ticket


async def served(browsers, width=1, before=lambda lane, tickets: None):
    """Send a job for each browser at once. Returns the order of service, and who was refused."""
    lane, order, refused, go = Lane(width), [], [], asyncio.Event()
    tickets = [Ticket(browser) for browser in browsers]

    async def job(index):
        try:
            async with lane.turn(tickets[index]):
                assert len(lane.running) <= width + 1
                order.append(index)
                await go.wait()
        except RefusalError as error:
            refused.append((index, error.status))

    tasks = [asyncio.create_task(job(index)) for index in range(len(tickets))]
    await asyncio.sleep(0)
    before(lane, tickets)
    go.set()
    await asyncio.gather(*tasks)
    assert (lane.running, lane.waiting) == ([], [])
    return order, refused


def test_many_clicks_from_one_browser_wait_for_everyone_elses_first():
    browsers = "aaaabcb"
    order, _ = asyncio.run(served(browsers))
    assert "".join(browsers[index] for index in order) == "abcabaa"


@given(st.text("abcd", max_size=30), st.integers(1, 3))
def test_no_browser_has_another_turn_while_one_waits_that_has_had_fewer(browsers, width):
    browsers = "xyz"[:width] + browsers  # These fill the lane.
    order, _ = asyncio.run(served(browsers, width))
    assert sorted(order) == list(range(len(browsers)))
    earlier = [browsers[:index].count(browsers[index]) for index in order[width:]]
    assert earlier == sorted(earlier)


def test_one_browser_cannot_fill_a_lane_against_another():
    def only_one_newcomer_runs(lane, tickets):
        assert [ticket.browser for ticket in lane.running] == ["a", "a", "b"]

    order, _ = asyncio.run(served("aaabc", width=2, before=only_one_newcomer_runs))
    assert order[:3] == [0, 1, 3]


def test_a_full_queue_sheds_the_newest_jobs_of_whoever_has_most(monkeypatch):
    monkeypatch.setattr(lanes, "QUEUE_LENGTH", 3)
    assert asyncio.run(served("aaaabc")) == ([0, 4, 5, 1], [(3, 503), (2, 503)])


def test_a_job_that_another_browser_also_wants_moves_up():
    order, _ = asyncio.run(served("aaaa", before=lambda lane, tickets: lane.share(tickets[3], "b")))
    assert order == [0, 3, 1, 2]


def test_a_stream_of_newcomers_does_not_starve_a_browsers_later_jobs():
    async def run():
        lane, order = Lane(1), []

        async def job(browser):
            async with lane.turn(Ticket(browser)):
                order.append(browser)
                await asyncio.sleep(0)

        async def newcomers(name):
            for index in range(20):
                await job(f"{name}{index}")

        await asyncio.gather(*map(job, "aaa"), newcomers("x"), newcomers("y"))
        return order

    assert asyncio.run(run())[:10].count("a") == 3


@pytest.mark.parametrize("moment", range(4))
def test_a_job_that_leaves_at_any_moment_frees_its_slot(moment):
    async def run():
        lane = Lane(1)

        async def job():
            async with lane.turn(Ticket("a")):
                await asyncio.sleep(0)

        first, second, third = (asyncio.create_task(job()) for _ in range(3))
        for _ in range(moment):
            await asyncio.sleep(0)
        second.cancel()
        await asyncio.wait_for(asyncio.gather(first, third), 10)
        return lane.running, lane.waiting

    assert asyncio.run(run()) == ([], [])
