# Checks the folder work/ on every push. It needs a variable, in the repository or its organization:
# GRADELIGHT_RELEASE, the address that a release's files are under, or else GRADELIGHT_GIT, that of
# gradelight's repository.
name: Check my work

on: [push, pull_request]

permissions:
  contents: read

env:
  PROBLEM: "@NAME@"
  # The Ubuntu packages that the problem needs, beside the usual compilers.
  PACKAGES: "@PACKAGES@"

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

      - name: Install the problem's tools
        if: env.PACKAGES != ''
        run: sudo apt-get update && echo "$PACKAGES" | xargs sudo apt-get install --yes

      - name: Run the cases
        run: gradelight test work --problem="$PROBLEM"
