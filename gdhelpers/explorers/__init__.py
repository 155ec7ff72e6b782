"""The explorers that lessons show. Each is a scene and its controls; `live` explains how they run."""

from gdhelpers.explorers.adagrad_to_adam import adam_steps, rotated_valley, stalling
from gdhelpers.explorers.batch_size import one_rate_for_all, rate_map, time_to_target
from gdhelpers.explorers.batch_stochastic_minibatch import batch_dial, three_paths
from gdhelpers.explorers.choosing_an_optimizer import mistuned, race
from gdhelpers.explorers.debugging import gallery, mystery_runs
from gdhelpers.explorers.derivatives import difference_error, secant, zoom
from gdhelpers.explorers.descent_in_one_dimension import learning_rate, stopping, two_dips
from gdhelpers.explorers.gradients import direction, narrow_valley, slices
from gdhelpers.explorers.momentum import heavy_ball, momentum_map, moving_average
from gdhelpers.explorers.noise_and_schedules import drift, gradient_cloud, settling

__all__ = [
    "adam_steps", "batch_dial", "difference_error", "direction", "drift", "gallery",
    "gradient_cloud", "heavy_ball",
    "learning_rate", "mistuned", "momentum_map", "moving_average", "mystery_runs", "narrow_valley",
    "one_rate_for_all", "race", "rate_map", "rotated_valley", "secant", "settling", "slices", "stalling",
    "stopping", "three_paths", "time_to_target", "two_dips", "zoom",
]  # fmt: skip
