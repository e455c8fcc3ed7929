# Judges a solution on every push. Copy this file to .github/workflows/, set the two values under
# `env`, and set the repository variable GRADELIGHT_RELEASE to the address that a release's files
# are under. Or set GRADELIGHT_GIT to that of gradelight's repository, to compile it.
name: Check the solution

on: [push, pull_request]

permissions:
  contents: read

env:
  SOLUTION: solution.cpp
  PROBLEM: mirror-install

jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4

      - id: cache
        uses: actions/cache@v4
        with:
          path: ~/.cargo/bin/gradelight
          # Change the number to get a newer gradelight.
          key: gradelight-1-${{ runner.arch }}-${{ vars.GRADELIGHT_RELEASE }}

      - name: Install gradelight
        if: steps.cache.outputs.cache-hit != 'true'
        env:
          GRADELIGHT_RELEASE: ${{ vars.GRADELIGHT_RELEASE }}
          GRADELIGHT_GIT: ${{ vars.GRADELIGHT_GIT }}
        run: |
          if [ -n "$GRADELIGHT_RELEASE" ]; then
            curl --fail --silent --show-error --location --create-dirs --output ~/.cargo/bin/gradelight \
              "$GRADELIGHT_RELEASE/gradelight-$(uname -m)-unknown-linux-musl"
            chmod +x ~/.cargo/bin/gradelight
          else
            cargo install --locked --git "${GRADELIGHT_GIT:?set it, or GRADELIGHT_RELEASE}" gradelight
          fi

      - name: Run the cases
        run: gradelight test "$SOLUTION" -p "$PROBLEM" --junit junit.xml --html report.html

      - name: Search for an input that it gets wrong
        run: gradelight stress "$SOLUTION" -p "$PROBLEM" --seed 1 --runs 2000

      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: reports
          path: |
            junit.xml
            report.html
            cases/*/found/
