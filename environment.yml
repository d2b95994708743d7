name: fca-explore
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.15
  - pip
  # conda-forge's builds of the libraries lag behind, so pip takes those that pyproject.toml names.
  - pip:
      - -e .
      - nbval
      - pytest
