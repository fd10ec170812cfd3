# Set it up as docs/retrain.md says. Until CHARTLOOM_CLUSTER_URL is set, it does nothing.
name: Retrain

on:
  push:
    branches: [main]
    paths:
      - lib/chartloom/training/recipes/**
      - helm/chartloom/jobs/retrain.yaml
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions: {}

concurrency:
  group: retrain
  cancel-in-progress: false

jobs:
  retrain:
    if: vars.CHARTLOOM_CLUSTER_URL != ''
    runs-on: ${{ vars.CHARTLOOM_RUNNER || 'ubuntu-latest' }}
    timeout-minutes: 1440  # GitHub's own runners stop at 360
    permissions:
      contents: read
      id-token: write
    env:
      CHARTLOOM_BUCKET: ${{ vars.CHARTLOOM_BUCKET }}
      CHARTLOOM_IMAGE: ${{ vars.CHARTLOOM_IMAGE }}
      CHARTLOOM_CLUSTER_URL: ${{ vars.CHARTLOOM_CLUSTER_URL }}
      CHARTLOOM_CLUSTER_CA: ${{ vars.CHARTLOOM_CLUSTER_CA }}
      CHARTLOOM_NAMESPACE: ${{ vars.CHARTLOOM_NAMESPACE || 'default' }}
      CHARTLOOM_VALUES: ${{ vars.CHARTLOOM_VALUES || 'helm/chartloom/presets/a100.yaml' }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
          cache: pip
          cache-dependency-path: constraints.txt
      - uses: azure/setup-helm@v4
      - uses: azure/setup-kubectl@v4
      - name: Install Chartloom
        run: pip install --constraint constraints.txt .

      - name: Sign in to the bucket
        uses: aws-actions/configure-aws-credentials@v5
        with:
          role-to-assume: ${{ vars.CHARTLOOM_AWS_ROLE }}
          aws-region: ${{ vars.CHARTLOOM_AWS_REGION }}
      - name: Look for new data or settings
        id: check
        run: python .github/retrain.py due

      - name: Sign in to the cluster
        if: steps.check.outputs.due == 'true'
        run: python .github/retrain.py sign-in
      - name: Build and push this commit's images
        if: steps.check.outputs.due == 'true'
        env:
          REGISTRY_USER: ${{ secrets.CHARTLOOM_REGISTRY_USER }}
          REGISTRY_PASSWORD: ${{ secrets.CHARTLOOM_REGISTRY_PASSWORD }}
        run: |
          registry=${CHARTLOOM_IMAGE%%/*}
          trap 'docker logout "$registry"' EXIT
          docker login "$registry" --username "$REGISTRY_USER" --password-stdin <<<"$REGISTRY_PASSWORD"
          for target in $(python .github/retrain.py targets); do
            image="$CHARTLOOM_IMAGE:$GITHUB_SHA-$target"
            if ! docker manifest inspect "$image" >/dev/null 2>&1; then
              docker build --target "$target" --tag "$image" .
              docker push "$image"
            fi
          done
      - name: Submit the RayJob
        if: steps.check.outputs.due == 'true'
        run: python .github/retrain.py submit
      - name: Wait for it
        if: steps.check.outputs.due == 'true'
        run: python .github/retrain.py wait

      - name: Sign in to the bucket again, since that lasts an hour
        if: steps.check.outputs.due == 'true'
        uses: aws-actions/configure-aws-credentials@v5
        with:
          role-to-assume: ${{ vars.CHARTLOOM_AWS_ROLE }}
          aws-region: ${{ vars.CHARTLOOM_AWS_REGION }}
          unset-current-credentials: true
      - name: Show the comparison
        if: steps.check.outputs.due == 'true'
        run: python .github/retrain.py summary
