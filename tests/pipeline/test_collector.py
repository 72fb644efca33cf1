import gc

import pytest

from tieout.pipeline.collector import lasting, only_run


def test_a_process_with_more_runs_to_come_goes_on_collecting():
    with lasting():
        assert gc.isenabled()


def test_collecting_starts_again_after_a_failure():
    with pytest.raises(KeyError), only_run(), lasting():
        assert not gc.isenabled()
        raise KeyError
    assert gc.isenabled()
