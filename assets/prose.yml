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
  sha256: f0f0b4f088d0956eca965161e485a837473976ab00061e3627914b55f28d2264
