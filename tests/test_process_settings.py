import gc

import pytest
from threadpoolctl import threadpool_info, threadpool_limits

import spacy_tempjoint as tj
from spacy_tempjoint.collector import collector_paused
from spacy_tempjoint.models import blas


def blas_threads():
    return {each["num_threads"] for each in threadpool_info() if each["user_api"] == "blas"}


def test_products_use_one_thread_and_the_hosts_setting_returns():
    blas._libraries.cache_clear()
    with threadpool_limits(2, "blas"):
        before = blas_threads()
        with blas.one_blas_thread():
            assert blas_threads() <= {1}
        tj.extract("The dam burst in 1976.")
        assert blas_threads() == before


@pytest.mark.parametrize("is_enabled", [False, True])
def test_the_collector_is_left_as_it_was(is_enabled):
    (gc.enable if is_enabled else gc.disable)()
    try:
        tj.render(tj.extract("The dam burst in 1976."))
        with pytest.raises(ValueError), collector_paused():
            raise ValueError
        assert gc.isenabled() == is_enabled
    finally:
        gc.enable()
