name: fca-explore
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.15
  - anywidget>=0.11
  - charset-normalizer>=3.5.3
  - defusedxml>=0.7.1
  - fonttools>=4.69.1
  - ipywidgets>=8.1.9
  - jupyterlab>=4.7
  - markupsafe>=3.0.4
  - matplotlib-base>=3.11.2
  - networkx>=3.7
  - numba>=0.68.1
  - numpy>=2.5.5
  - openpyxl>=3.1.5
  - pandas>=3.1.2
  - pyarrow>=27
  - pygraphviz>=2.0.4
  - python-graphviz>=0.21
  - scipy>=1.18.1
  - tqdm>=4.70.2
  - nbval
  - pytest
  - pip
  - pip:
      - -e .
