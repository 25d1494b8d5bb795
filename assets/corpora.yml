# Where `spacy project run fetch` gets each corpus. docs/accuracy.md credits their authors.
- into: tempeval3/timebank
  repository: https://github.com/qiangning/StructTempRel-EMNLP17
  commit: d6518a5a79d940d749c95ee5b72830714b132238
  folders: ["data/TempEval3/Training/TBAQ-cleaned/TimeBank"]
  files: "*.tml"
  sha256: 6cb0d318460af974819befde6783cad46229197742b48685821df01dc0e76388
- into: tempeval3/aquaint
  repository: https://github.com/qiangning/StructTempRel-EMNLP17
  commit: d6518a5a79d940d749c95ee5b72830714b132238
  folders: ["data/TempEval3/Training/TBAQ-cleaned/AQUAINT"]
  files: "*.tml"
  sha256: 86fd4e1e4609aadcf5b3ba8b8bd7f1ecd51053a100a5146a36667d6b8df77ff1
- into: tempeval3/platinum
  repository: https://github.com/qiangning/StructTempRel-EMNLP17
  commit: d6518a5a79d940d749c95ee5b72830714b132238
  folders: ["data/TempEval3/Evaluation/te3-platinum"]
  files: "*.tml"
  sha256: b8b5dd863d6cc0642ac2c3eae7155bd544c506b167bf473f398b01dec0eb2e99
- into: tempeval3/silver
  repository: https://github.com/qiangning/StructTempRel-EMNLP17
  commit: d6518a5a79d940d749c95ee5b72830714b132238
  folders: ["data/TempEval3/Training/TE3-Silver-data-[0-5]"]
  files: "*.tml"
  sha256: 020dd62f3ba712a6df256c3abd0e38b42fb85f27a5a6934414e89ac50a33c168
- into: tempeval3
  repository: https://github.com/qiangning/StructTempRel-EMNLP17
  commit: d6518a5a79d940d749c95ee5b72830714b132238
  folders: ["data/TempEval3/Tools/TimeML-validator-1.1a/program-data/default-NLPFiles-descriptions"]
  files: "tml.xsd"
  sha256: 384003fa5dce3381ff2d9944853b95f70f726fc8029494a73e19b52b376d16c2
- into: tbdense
  repository: https://github.com/qiangning/StructTempRel-EMNLP17
  commit: d6518a5a79d940d749c95ee5b72830714b132238
  folders: ["data/TempEval3"]
  files: "TimebankDense.full.txt"
  sha256: 90f110dcd09c28e01eb91d694aede9bd494129af8ef62aa0828499ebab8d89b9
- into: tbdense
  repository: https://github.com/PlusLabNLP/JointEventTempRel
  commit: 3a6291f6fd70d85fdc2571b1d7a17904edd1cec9
  folders: ["data/tbd"]
  files: "*_docs.txt"
  sha256: bb9092a18850fbe6a51506bce693b8ce906a2b76d0f0dfd1c934ada047d75d4d
- into: matres
  repository: https://github.com/qiangning/MATRES
  commit: ccac302b546401a1e55f2bd6097913083b5cd8d6
  folders: ["."]
  files: "*.txt"
  sha256: 73445e0ec0e527d21366e006211902a448161da1de4219cbc2c0778e72a05160
- into: tddiscourse
  repository: https://github.com/aakanksha19/TDDiscourse
  commit: f593085388ccff29e752f45f48a5dd618a6d0fbd
  folders: ["TDDMan", "TDDAuto"]
  files: "*.tsv"
  sha256: 0bf275104a409cc5e4b676d017fef444bb51a314fa1a7c84834c91de240c252f
- into: narrativetime
  repository: https://github.com/text-machine-lab/nt
  commit: 742735e5434ef46f2bb88ebb9126bab96af34647
  folders: ["corpus/timebank/nt_converted_to_tml/a1"]
  files: "*.tml"
  sha256: a2c601eff6eac125ba9759a772b39b5e70bf7977c611f456265f107154edc0d7
- into: tempeval2
  repository: https://github.com/cnorthwood/ternip
  commit: 9bdca293585d97206ed1d0bc250789582645d885
  folders: ["sample_data/tempeval-training-2/english/data"]
  files: "*"
  sha256: efa769d3a6cad1b4a2bfbca3182861b39931e026c4aa2c90fcb0539205b7c16b
- into: hyperred
  repository: https://github.com/LHRLAB/Text2NKG
  commit: f538a9919ca0e997187f5890f1d953ee5934f461
  folders: ["datasets/hyperred_processed_data/hyperred_hyperrelation"]
  files: "[dt]e*.json"
  sha256: 11b7adad7e7c5f6e9a0f58360ca728109f3054d55c1eb18d8851faf3cc462295
- into: wikiwars
  repository: https://github.com/xszhong/syntime
  commit: 1aef302b7d0682f2cd5f834b79ce267edfeb3cfa
  folders: ["syntime/resources/wikiwars/trainingset/tml"]
  files: "*.tml"
  sha256: a7d0f758ddc5627e9a1037fbf17dec0dd33ecf0d69d82b83974898e032d341eb
- into: tweets
  repository: https://github.com/xszhong/syntime
  commit: 1aef302b7d0682f2cd5f834b79ce267edfeb3cfa
  folders: ["syntime/resources/tweets/trainingset/tml"]
  files: "*.tml"
  sha256: 79a427d30d16242879b9d41ebc9b0e5b516a2ab48c3c9ca667e5f617a7327d89
- into: timeml-dialects
  repository: https://github.com/LIAAD/tieval
  commit: f84529b89210556477ead70e7cedc0b0720dc5fd
  folders: ["tests/files"]
  files: "*.tml"
  sha256: 43faec3e6baacef7e27669bc7ebf047f4250d0f1b014422fc8473381e2eb68fc
