# Grades a class on four machines, and joins their results. Copy this file to .github/workflows/ in
# a PRIVATE repository: the log, the summary and the artifacts hold names and marks. Set the values
# under `env`, and the repository variable GRADELIGHT_RELEASE to the address that a release's files
# are under. Or set GRADELIGHT_GIT to that of gradelight's repository, to compile it.
name: Grade the course

on: workflow_dispatch

permissions:
  contents: read

env:
  SUBMISSIONS: submissions.zip
  ROSTER: roster.csv
  PROBLEM: mirror-install

jobs:
  # Installed once, since every shard must run the same release.
  install:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - env:
          GRADELIGHT_RELEASE: ${{ vars.GRADELIGHT_RELEASE }}
          GRADELIGHT_GIT: ${{ vars.GRADELIGHT_GIT }}
        run: |
          if [ -n "$GRADELIGHT_RELEASE" ]; then
            curl --fail --silent --show-error --location --create-dirs --output bin/gradelight \
              "$GRADELIGHT_RELEASE/gradelight-$(uname -m)-unknown-linux-musl"
            chmod +x bin/gradelight
          else
            cargo install --locked --root . --git "${GRADELIGHT_GIT:?set it, or GRADELIGHT_RELEASE}" gradelight
          fi

      - uses: actions/upload-artifact@v4
        with:
          name: gradelight
          path: bin/gradelight
          retention-days: 1

  grade:
    needs: install
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false

      - uses: actions/download-artifact@v4
        with:
          name: gradelight
          path: bin

      - name: Grade one shard
        env:
          SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
        run: |
          chmod +x bin/gradelight
          bin/gradelight grade "$SUBMISSIONS" -p "$PROBLEM" --roster "$ROSTER" --shard "$SHARD" -o shard

      # Also after a failure: a shard with one unjudged student still has all the others' marks.
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: shard-${{ matrix.shard }}
          path: shard
          overwrite: true

  merge:
    needs: grade
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: gradelight
          path: bin

      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          path: shards

      - name: Join the shards
        run: |
          chmod +x bin/gradelight
          bin/gradelight merge shards/* -o results

      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: results
          path: results
          overwrite: true
