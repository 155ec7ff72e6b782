# For conda, and for Binder. Keep in step with pyproject.toml; a test compares them.
name: gradient-descent
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12 # with >=, Binder would start from 3.10
  - cloudpickle>=3
  - jupyterlab>=4.4
  - ipykernel<7 # with 7, Binder's JupyterLab runs slider callbacks on a second thread
  - ipywidgets>=8.1
  - matplotlib-base>=3.9
  - numpy>=2.0
  - scikit-learn>=1.5
  - pip
  - pip:
      - -e .
