from concurrent.futures import ThreadPoolExecutor

import pytest

from core.support.cancelling import Cancelled, CancelToken, check_cancelled


def test_a_block_ends_quietly_at_the_first_check_after_cancel():
    reached = []
    with CancelToken() as token:
        for number in range(5):
            check_cancelled()
            reached.append(number)
            if number == 1:
                token.cancel()
    assert reached == [0, 1]


@pytest.mark.parametrize("seconds, expected", [(0, []), (3600, ["end"])])
def test_a_deadline_ends_a_block(seconds, expected):
    reached = []
    with CancelToken(seconds):
        check_cancelled()
        reached.append("end")
    assert reached == expected


@pytest.mark.parametrize("outer, inner, expected", [(0, 3600, []), (3600, 0, ["outer"])])
def test_a_token_ends_its_own_block(outer, inner, expected):
    reached = []
    with CancelToken(outer):
        with CancelToken(inner):
            check_cancelled()
            reached.append("inner")
        check_cancelled()
        reached.append("outer")
    assert reached == expected


def test_whoever_catches_it_can_finish_up():
    reached = []
    with CancelToken(0):
        with pytest.raises(Cancelled) as caught:
            check_cancelled()
        check_cancelled()
        reached.append("end")
    assert reached == ["end"]
    assert not isinstance(caught.value, Exception)


@pytest.mark.parametrize("error", [ValueError, KeyboardInterrupt])
def test_other_errors_pass_and_leave_no_token_active(error):
    with pytest.raises(error), CancelToken(0):
        raise error
    check_cancelled()


def test_a_token_leaves_other_threads_alone():
    with ThreadPoolExecutor(1) as pool, CancelToken(0):
        error = pool.submit(check_cancelled).exception()
    assert error is None
