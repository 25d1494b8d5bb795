title: spacy-tempjoint
description: Fetches the corpora, then trains, exports, evaluates and packages the models.

vars:
  corpora: corpora
  sources: assets/corpora.yml
  passages: assets/passages
  generated: 30000
  data: data
  config: configs/small.cfg
  # Further options for `spacy train`, such as "--vars.steps 500". On the command line, start
  # such a value with a space.
  overrides: ""
  trained: training/small
  prose: assets/prose.yml
  taught: data/taught
  distilled: training/distilled
  distil_options: "--steps 1500 --learn-rate 0.0002 --labelled-words 500"
  pruned: training/pruned
  prune_options: "--neurons 768 --steps 2000 --learn-rate 0.00015 --labelled-words 300 --keep 0.25"
  workers: 1
  # One or more pipelines with the same tokenizer. The student learns the mean of their scores.
  teachers: large
  trained_large: training/large
  exported_large: spacy_tempjoint/weights/large
  exported: spacy_tempjoint/weights/small
  split: test
  metrics: metrics
  packages: packages
  hovy2012_config: configs/hovy2012/linker.cfg
  hovy2012_trained: training/hovy2012
  hovy2012_page: docs/hovy2012.md
  han2019_seeds: 1
  han2019_page: docs/han2019.md
  # Settings for every run, such as "--training.dropout 0.4".
  han2019_overrides: ""

workflows:
  # Rebuilds both shipped models from nothing.
  all:
    [fetch, fetch-prose, convert, train-large, export-large, label, train, distil, prune, export,
     evaluate, package]
  large: [fetch, convert, train-large, export-large]
  # The default model, with the large one as its teacher.
  small: [fetch, fetch-prose, convert, label, train, distil, prune, export, evaluate, package]
  # Hovy et al. 2012: writes the tables and the plot of docs/hovy2012.md.
  hovy2012: [fetch, convert, hovy2012-experiments, hovy2012-train, hovy2012-compare]
  # Han et al. 2019: writes the tables and the plot of docs/han2019.md.
  han2019: [fetch, han2019-convert, han2019-train, han2019-report]
  # The same steps on four documents a split, to check the set-up. It writes under metrics/.
  han2019-quick: [fetch, han2019-trial]

commands:
  - name: fetch
    help: Download the corpora from pinned commits and check their checksums
    script:
      - python -m spacy_tempjoint.training fetch ${vars.sources} ${vars.corpora}

  - name: fetch-prose
    help: Download unlabelled text outside the news, from an archive of 500 MB
    script:
      - python -m spacy_tempjoint.training fetch ${vars.prose} ${vars.data}

  - name: convert
    help: Write the corpora and the model-labelled text as training, dev and test data
    script:
      - >-
        python -m spacy_tempjoint.training convert ${vars.passages} ${vars.data}
        --corpora=${vars.corpora} --generated ${vars.generated}

  - name: train-large
    help: Train the large model's adapters and all heads together, on the labelled data
    script:
      - >-
        python -m spacy train configs/large.cfg --output ${vars.trained_large}
        --paths.train ${vars.data}/train --paths.dev ${vars.data}/dev/news.spacy ${vars.overrides}

  - name: export-large
    help: Write the large model's trained part, and calibrate its link scores
    script:
      - >-
        python -m spacy_tempjoint.training export ${vars.trained_large}/model-last
        ${vars.exported_large}
      - python -m spacy_tempjoint.training calibrate ${vars.exported_large} ${vars.data}/dev

  - name: label
    help: Score unlabelled text with the teachers
    script:
      - >-
        python -m spacy_tempjoint.training label ${vars.corpora} ${vars.data}/prose
        ${vars.data}/train ${vars.taught} ${vars.teachers} --workers ${vars.workers}

  - name: train
    help: Train the default model's encoder and all heads together, on the labelled data
    script:
      - >-
        python -m spacy train ${vars.config} --output ${vars.trained}
        --paths.train ${vars.data}/train --paths.dev ${vars.data}/dev ${vars.overrides}

  - name: distil
    help: Go on training the default model, on the teachers' scores and the labelled data
    script:
      - >-
        python -m spacy_tempjoint.training distil ${vars.trained}/model-last ${vars.taught}
        ${vars.distilled} --workers ${vars.workers} ${vars.distil_options}

  - name: prune
    help: Make the encoder narrower, and distil again
    script:
      - >-
        python -m spacy_tempjoint.training distil ${vars.distilled} ${vars.taught} ${vars.pruned}
        --workers ${vars.workers} ${vars.prune_options}

  - name: export
    help: Write the pruned pipeline with its encoder as int8 ONNX, and calibrate its link scores
    script:
      - python -m spacy_tempjoint.training export ${vars.pruned} ${vars.exported}
      - python -m spacy_tempjoint.training calibrate ${vars.exported} ${vars.data}/dev

  - name: evaluate
    help: Score the exported model after the resolver
    script:
      - >-
        python -m spacy_tempjoint.training evaluate ${vars.exported} ${vars.data}/${vars.split}
        --output ${vars.metrics}/${vars.split}.json

  - name: cases
    help: Check the exported model on the short cases of the tests
    script:
      - python -m spacy_tempjoint.training cases ${vars.exported} tests/cases

  - name: package
    help: Build a wheel of the exported pipeline, for spacy.load("en_tempjoint")
    script:
      - python -c "import os; os.makedirs('${vars.packages}', exist_ok=True)"
      - python -m spacy package ${vars.exported} ${vars.packages} --build wheel --force

  - name: hovy2012-experiments
    help: Cross-validate the kernel linker, its baselines and its ablations
    script:
      - >-
        python -m spacy_tempjoint.training.hovy2012 experiments ${vars.hovy2012_config}
        ${vars.corpora} --data ${vars.data} --page ${vars.hovy2012_page}

  - name: hovy2012-train
    help: Train the kernel linker, in a pipeline with the exported model's other components
    script:
      - >-
        python -m spacy train ${vars.hovy2012_config} --output ${vars.hovy2012_trained}
        --paths.data ${vars.data} --paths.model ${vars.exported}

  - name: hovy2012-compare
    help: Score the kernel linker and the exported model's linkers on the same pairs
    script:
      - >-
        python -m spacy_tempjoint.training.hovy2012 compare ${vars.hovy2012_trained}/model-last
        --model ${vars.exported} --data ${vars.data} --split ${vars.split}
        --page ${vars.hovy2012_page}

  - name: own-labels
    help: Fine-tune on the clinic notes, and score unseen notes before and after
    script:
      - python -m spacy_tempjoint evaluate assets/clinic/test.jsonl --map CONTAINS=INCLUDES
      - >-
        python -m spacy_tempjoint finetune assets/clinic/train.jsonl --map CONTAINS=INCLUDES
        --steps 50 --output training/clinic
      - >-
        python -m spacy_tempjoint evaluate assets/clinic/test.jsonl --map CONTAINS=INCLUDES
        --model training/clinic

  - name: han2019-convert
    help: Write the paper's splits of TB-Dense and MATRES
    script:
      - python -m spacy_tempjoint.han2019 convert ${vars.corpora} ${vars.data}/han2019

  - name: han2019-train
    help: Train and score each of the paper's models that has no result yet
    script:
      - >-
        python -m spacy_tempjoint.han2019 run configs/han2019 ${vars.data}/han2019
        training/han2019 ${vars.metrics}/han2019 ${vars.data}/han2019/cache
        --seeds ${vars.han2019_seeds} ${vars.han2019_overrides}

  - name: han2019-report
    help: Write the tables and the plot
    script:
      - >-
        python -m spacy_tempjoint.han2019 report ${vars.metrics}/han2019 ${vars.han2019_page}
        --seeds ${vars.han2019_seeds}

  - name: han2019-trial
    help: Convert, train and report on four documents a split, for two epochs
    script:
      - python -m spacy_tempjoint.han2019 convert ${vars.corpora} ${vars.data}/han2019-quick --limit 4
      - >-
        python -m spacy_tempjoint.han2019 run configs/han2019 ${vars.data}/han2019-quick
        training/han2019-quick ${vars.metrics}/han2019-quick ${vars.data}/han2019/cache
        --training.max_epochs 2 --training.eval_frequency 10 ${vars.han2019_overrides}
      - >-
        python -m spacy_tempjoint.han2019 report ${vars.metrics}/han2019-quick
        ${vars.metrics}/han2019-quick/han2019.md
