# Text outside the news, for distillation: MASC and ABC's reports, as NLTK distributes them.
- into: prose
  archive: https://conda.anaconda.org/conda-forge/linux-64/nltk_data-2022.05.27-ha770c72_0.tar.bz2
  folders:
    - lib/nltk_data/corpora/abc
    - lib/nltk_data/corpora/masc_tagged
    - lib/nltk_data/corpora/masc_tagged/written
  files: "*.txt"
  sha256: 0baba6846d638311d6c6ebd7277862b38228dd803406d14fea75596cf152398d
