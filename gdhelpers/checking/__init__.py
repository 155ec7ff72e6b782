"""From a learner's answer to a verdict. `forms` says what an exercise is made of."""
