name: fca-explore
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.15
  - anywidget>=0.9.18
  - charset-normalizer>=3.4
  - defusedxml>=0.7
  - fonttools>=4.40
  - ipywidgets>=8.1
  - jupyterlab>=4.2
  - matplotlib-base>=3.10
  - networkx>=3.2
  - numba>=0.61
  - numpy>=2.0
  - openpyxl>=3.1
  - pandas>=2.2
  - pyarrow>=17
  - pygraphviz>=2.0
  - python-graphviz>=0.20
  - scipy>=1.13
  - tqdm>=4.66
  - nbval
  - pytest
  - pip
  - pip:
      - -e .
