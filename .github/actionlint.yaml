# GitHub's own runner labels that are newer than actionlint's list.
self-hosted-runner:
  labels: [ubuntu-26.04, ubuntu-26.04-arm]
