"""How nbval treats the notebooks."""

collect_ignore_glob = ["notebooks/[!0-9]*"]  # a scratch notebook is not a lesson


def pytest_collectstart(collector):
    # A live explorer's HTML holds its picture. Everything that shows as HTML is compared as text too.
    if hasattr(collector, "skip_compare"):
        collector.skip_compare += ("text/html",)
