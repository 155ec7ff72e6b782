"""Runs in each kernel that the tests start. Without it, a busy machine's progress lines would fail nbval."""

import gdhelpers.runs.progress

gdhelpers.runs.progress.QUIET_SECONDS = float("inf")
