name: toolpact
description: Lint tool contracts, replay their cases, and report what a pull request breaks.
inputs:
  against:
    description: The git revision to compare with. Empty compares with none.
    default: ${{ github.event.pull_request.base.sha }}
  config:
    description: The project's settings.
    default: toolpact.yaml
  comment:
    description: Whether to keep the report in one comment on the pull request. It needs the pull-requests write permission.
    default: "true"
runs:
  using: composite
  steps:
    - uses: actions/setup-go@v6
      with:
        go-version-file: ${{ github.action_path }}/go.mod
        cache: false

    - name: Build
      shell: bash
      run: go build -C "$GITHUB_ACTION_PATH" -o "$RUNNER_TEMP/toolpact-bin/" ./cmd/toolpact

    - name: Check
      shell: bash
      env:
        AGAINST: ${{ inputs.against }}
        CONFIG: ${{ inputs.config }}
      run: |
        PATH=$RUNNER_TEMP/toolpact-bin:$PATH
        report=$RUNNER_TEMP/toolpact.md
        rm -f "$report"
        if [ -n "$AGAINST" ] && ! git rev-parse --quiet --verify "$AGAINST^{commit}" >/dev/null; then
          git fetch --quiet --no-tags origin "${AGAINST#origin/}"
          AGAINST=$(git rev-parse FETCH_HEAD)
        fi
        check() { toolpact check --config "$CONFIG" ${AGAINST:+--against "$AGAINST"} "$@"; }
        check --format markdown --output "$report" || [ -f "$report" ] || exit 2
        cat "$report" >> "$GITHUB_STEP_SUMMARY"
        check --format github

    - name: Comment
      # A fork's token cannot write comments. The job summary has the same report.
      if: ${{ !cancelled() && inputs.comment == 'true' && github.event.pull_request.head.repo.full_name == github.repository }}
      shell: bash
      env:
        GH_TOKEN: ${{ github.token }}
        NUMBER: ${{ github.event.pull_request.number }}
        MARK: <!-- toolpact ${{ inputs.config }} -->
      run: |
        report=$(cat "$RUNNER_TEMP/toolpact.md" || echo "**toolpact could not check this change.** The job's log says why.")
        issues=repos/$GITHUB_REPOSITORY/issues
        earlier=$(gh api --paginate "$issues/$NUMBER/comments" --jq '.[] | select(.user.type == "Bot" and (.body | startswith(env.MARK))) | .id' | tail -n 1)
        if [ -n "$earlier" ]; then method=PATCH path=comments/$earlier; else method=POST path=$NUMBER/comments; fi
        printf '%s\n%s\n' "$MARK" "$report" | gh api --silent --method "$method" "$issues/$path" --field body=@-
