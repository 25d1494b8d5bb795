title: spacy-tempjoint
description: Fetches the corpora, then trains, exports, evaluates and packages the models.

vars:
  corpora: corpora
  sources: assets/corpora.yml
  passages: assets/passages
  generated: 50000
  data: data
  config: configs/small.cfg
  # Further options for `spacy train`, such as "--vars.steps 500".
  overrides: ""
  trained: training/small
  exported: spacy_tempjoint/weights/small
  split: test
  metrics: metrics
  packages: packages

workflows:
  # Rebuilds the shipped model from nothing.
  small: [fetch, convert, train, export, evaluate, package]

commands:
  - name: fetch
    help: Download the corpora from pinned commits and check their checksums
    script:
      - python -m spacy_tempjoint.training fetch ${vars.sources} ${vars.corpora}

  - name: convert
    help: Write the corpora and the model-labelled text as training, dev and test data
    script:
      - >-
        python -m spacy_tempjoint.training convert ${vars.passages} ${vars.data}
        --corpora=${vars.corpora} --generated ${vars.generated}

  - name: train
    help: Train the encoder and all heads together
    script:
      - >-
        python -m spacy train ${vars.config} --output ${vars.trained}
        --paths.train ${vars.data}/train --paths.dev ${vars.data}/dev ${vars.overrides}

  - name: export
    help: Write the trained pipeline with its encoder as int8 ONNX
    script:
      - python -m spacy_tempjoint.training export ${vars.trained}/model-last ${vars.exported}

  - name: evaluate
    help: Score the exported model after the resolver
    script:
      - >-
        python -m spacy_tempjoint.training evaluate ${vars.exported} ${vars.data}/${vars.split}
        --output ${vars.metrics}/${vars.split}.json

  - name: package
    help: Build a wheel of the exported pipeline, for spacy.load("en_tempjoint")
    script:
      - python -c "import os; os.makedirs('${vars.packages}', exist_ok=True)"
      - python -m spacy package ${vars.exported} ${vars.packages} --build wheel --force
