# Unlabelled text for distillation, as NLTK distributes it.
- into: prose
  archive: https://conda.anaconda.org/conda-forge/linux-64/nltk_data-2022.05.27-ha770c72_0.tar.bz2
  folders:
    - lib/nltk_data/corpora/abc
    - lib/nltk_data/corpora/framenet_v17/lu
    - lib/nltk_data/corpora/gutenberg
    - lib/nltk_data/corpora/masc_tagged
    - lib/nltk_data/corpora/masc_tagged/written
    - lib/nltk_data/corpora/reuters/test
    - lib/nltk_data/corpora/reuters/training
    - lib/nltk_data/corpora/rte
  files: "*"
  sha256: 0baba6846d638311d6c6ebd7277862b38228dd803406d14fea75596cf152398d
