//! dwgit beside the real husky, lefthook, pre-commit, prek and Git LFS. `.ci/run` installs them.
#![cfg(unix)]

mod framework;

use std::io::Write;

use dwgit::hooks::Hook;

use crate::harness::{Repo, token};
use crate::install::{add_remote, commit_clean, commit_token, hook_state, logged, off_path, plain, push};

/// Whether the test can run. In CI it must.
pub fn has(tool: &str) -> bool {
    let found = std::env::split_paths(&std::env::var_os("PATH").unwrap()).any(|folder| folder.join(tool).is_file());
    assert!(found || std::env::var("CI").as_deref() != Ok("true"), "{tool} is not on PATH: `.ci/run` installs it");
    if !found {
        // Past the test runner's capture.
        std::io::stderr().write_all(format!("skipped: {tool} is not on PATH\n").as_bytes()).unwrap();
    }
    found
}

/// A repository with a remote, and `../theirs`, which logs its arguments and input.
fn project() -> Repo {
    let repo = plain();
    add_remote(&repo);
    repo.script("../theirs", r#"echo "$* $(cat)" >> ../theirs.log"#);
    repo
}

/// One command is enough, and a dry run foresees that.
fn install_at_once(repo: &Repo) {
    let status = || repo.git(&["status", "--porcelain", "--ignored", "-uall"]).ok().stdout;
    let before = status();
    repo.dwgit(&["install", "--dry-run"]).ok();
    assert_eq!(status(), before);
    repo.dwgit(&["install"]).ok();
    repo.dwgit(&["install"]).ok().says("already installed");
    off_path(repo).dwgit(&["doctor"]).ok();
}

/// A commit and a push each run dwgit once. Returns what the other tool's hooks logged.
fn each_runs_once(repo: &Repo) -> String {
    let _ = std::fs::remove_file(repo.path("../theirs.log"));
    let _ = std::fs::remove_file(repo.path(".git/dwgit/events.jsonl"));
    commit_clean(repo).ok();
    repo.git(&["push", "-qu", "origin", "main"]).ok();
    assert_eq!([logged(repo, "post-commit"), logged(repo, "pre-push")], [1, 1]);
    let theirs = std::fs::read_to_string(repo.path("../theirs.log")).unwrap_or_default();
    assert_eq!(commit_token(repo, &[]).refused("secret").output().matches("error[secret]").count(), 1);
    theirs
}

/// The push changes no file overall, which some tools take for nothing to check.
fn a_deleted_token_is_not_pushed(repo: &Repo) {
    let unhooked =
        |command: &str| repo.env("DWGIT_SKIP", "1").sh(&command.replace("git", "git -c core.hooksPath=")).ok();
    repo.stage("leak.py", token(4));
    unhooked("git commit -qm Add && git rm -q leak.py && git commit -qm Remove");
    push(repo).fails().says("error[secret]").says("Nothing was pushed");
}

fn first_push(repo: &Repo) -> String {
    format!("refs/heads/main {} refs/heads/main {}", repo.head(), "0".repeat(40))
}

/// Runs `test` with `setup` before `dwgit install`, then after it. `uninstall` must leave what `setup` alone would.
fn in_either_order(prepare: impl Fn() -> Repo, setup: &str, test: impl Fn(&Repo)) {
    let relative = |repo: &Repo| {
        let inside = |path: std::path::PathBuf| path.strip_prefix(&repo.root).unwrap().to_owned();
        // A tool's own sections may come after dwgit's, and name the scratch folder.
        let state = hook_state(repo).into_iter().map(|(path, state)| (inside(path), state));
        state
            .map(|(path, (mode, text))| (path, mode, text.replace(repo.root.parent().unwrap().to_str().unwrap(), "")))
            .collect::<Vec<_>>()
    };
    let mut alone = Vec::new();
    for dwgit_first in [false, true] {
        let repo = prepare();
        repo.sh("git config branch.main.remote origin && git config branch.main.merge refs/heads/main").ok();
        if dwgit_first {
            repo.dwgit(&["install"]).ok();
        }
        repo.sh(setup).ok();
        let project_files = || repo.sh("grep -r '' .husky/* lefthook* .git/info/exclude --exclude-dir=_").stdout;
        let untouched = project_files();
        if !dwgit_first {
            alone = relative(&repo);
        }
        test(&repo);
        repo.dwgit(&["uninstall"]).ok();
        assert_eq!(relative(&repo), alone, "with dwgit first: {dwgit_first}");
        assert_eq!(project_files(), untouched);
    }
}

#[test]
fn husky() {
    if !has("husky") {
        return;
    }
    let prepare = || {
        let repo = project();
        for hook in ["pre-commit", "commit-msg", "pre-push"] {
            repo.write(&format!(".husky/{hook}"), format!("../theirs {hook} \"$1\"\nexit 0"));
        }
        repo
    };
    in_either_order(prepare, "husky", |repo| {
        install_at_once(repo);
        // `npm install` runs it again.
        repo.sh("husky").ok();
        let theirs = each_runs_once(repo);
        assert_eq!(
            theirs,
            format!("pre-commit  \ncommit-msg .git/COMMIT_EDITMSG \npre-push origin {}\n", first_push(repo))
        );
        a_deleted_token_is_not_pushed(repo);
    });
}

#[test]
fn install_neither_breaks_nor_deletes_an_old_huskys_hooks() {
    let repo = project();
    let in_awk = "#!/usr/bin/env awk -f\nBEGIN { exit 0 }\n";
    repo.write(".husky/pre-commit", in_awk).write(".husky/commit-msg", "");
    repo.sh("chmod +x .husky/pre-commit && git config core.hooksPath .husky").ok();
    let run = repo.dwgit(&["install"]);
    assert_eq!(repo.read(".husky/pre-commit"), in_awk);
    if !repo.git_is_at_least(2, 54) {
        let run = run.exits(1).says("add this to .husky/pre-commit, as its first command, in its own language");
        run.says("run `chmod +x .husky/commit-msg`").never_says("add this to .husky/commit-msg");
    }
    repo.dwgit(&["uninstall"]).ok();
    assert_eq!(repo.sh("ls .husky").stdout, "commit-msg\npre-commit\n");
}

#[test]
fn a_husky_hook_with_no_command_stays_and_an_empty_push_has_no_input() {
    let repo = project();
    repo.script(".husky/pre-push", "while read -r line; do echo \"pushing $line\"; done");
    repo.write(".husky/pre-commit", "#!/usr/bin/env sh\n");
    repo.sh("chmod +x .husky/* && git push -q origin main && git config core.hooksPath .husky").ok();
    repo.dwgit(&["install"]).ok();
    repo.git(&["push", "-q", "origin", "main"]).silent();
    repo.dwgit(&["uninstall"]).ok();
    assert_eq!(repo.sh("ls .husky").stdout, "pre-commit\npre-push\n");
}

#[test]
fn a_teams_husky_lines_run_once_under_any_git() {
    if !has("husky") {
        return;
    }
    let repo = project();
    for hook in Hook::ALL {
        repo.write(&format!(".husky/{hook}"), format!("dwgit hook {hook} \"$@\"\n"));
    }
    repo.sh("husky && dwgit install").ok();
    each_runs_once(&repo);
    let without_husky = commit_token(&repo.env("HUSKY", "0"), &[]);
    assert_eq!(without_husky.code == Some(1), repo.git_is_at_least(2, 54));
    repo.dwgit(&["uninstall"]).ok().says(".husky/pre-push still runs `dwgit hook pre-push`");
}

#[test]
fn committed_husky_lines_never_lock_out_a_teammate() {
    if !has("husky") {
        return;
    }
    let repo = project();
    repo.write(".husky/pre-commit", "echo theirs\n").sh("husky && dwgit install && git add .husky").ok();
    repo.commit("Use husky").ok();
    let teammate = off_path(&repo.clone_to("teammate", &[]));
    teammate.sh("husky").ok();
    assert_eq!(commit_clean(&teammate).ok().output(), "theirs\n");
    teammate.git(&["push", "-q", "origin", "main:teammate"]).silent();
    teammate.dwgit(&["doctor"]).exits(1).says("run `dwgit install`");
    teammate.dwgit(&["install"]).ok();
    commit_token(&teammate, &[]).refused("secret");
    teammate.dwgit(&["uninstall"]).ok().says("uninstalled");
    teammate.git(&["status", "--porcelain"]).silent();
    commit_token(&teammate, &[]).ok();
}

#[test]
fn a_linked_worktree_under_husky_is_named_and_guarded_without_a_change_to_commit() {
    if !has("husky") {
        return;
    }
    let repo = project();
    repo.sh("husky && dwgit install && git worktree add -q ../linked").ok();
    let linked = repo.beside("linked");
    if !repo.git_is_at_least(2, 54) {
        repo.dwgit(&["doctor"]).exits(1).says("does not reach dwgit in").says("linked install`");
        repo.dwgit(&["install"]).ok();
    }
    repo.dwgit(&["doctor"]).ok();
    commit_token(&linked, &[]).refused("secret");
    linked.git(&["status", "--porcelain"]).silent();
}

#[test]
fn husky_8s_own_files_get_the_lines_below_its_loader() {
    let repo = project();
    repo.script(".husky/pre-commit", ". \"$(dirname -- \"$0\")/_/husky.sh\"\nexit 0")
        .write(".husky/_/husky.sh", "echo loaded");
    repo.sh("git config core.hooksPath .husky && dwgit install").ok();
    assert!(commit_token(&repo, &[]).refused("secret").says("loaded").output().matches("error[secret]").count() == 1);
    a_deleted_token_is_not_pushed(&repo);
}

#[test]
fn a_local_lefthook_file_keeps_what_it_held() {
    if !has("lefthook") {
        return;
    }
    let repo = project();
    let job = |hook: &str| format!("{hook}:\n  jobs:\n    - run: echo theirs\n");
    repo.write("lefthook.yml", job("pre-commit")).write("lefthook-local.yml", job("commit-msg"));
    repo.sh("lefthook install").ok();
    let run = repo.dwgit(&["install"]);
    if !repo.git_is_at_least(2, 54) {
        run.exits(1).says("added dwgit's lines").says("merge these lines into lefthook-local.yml");
    }
    commit_token(&repo, &[]).refused("secret");
    repo.dwgit(&["uninstall"]).ok();
    assert_eq!(repo.read("lefthook-local.yml"), job("commit-msg"));
}

#[cfg(unix)]
#[test]
fn a_linked_exclude_file_stays_a_link() {
    if !has("lefthook") {
        return;
    }
    let repo = project();
    repo.write("lefthook.yml", "pre-commit:\n  jobs:\n    - run: 'true'\n").write(".git/shared", "mine\n");
    repo.sh("ln -sf ../shared .git/info/exclude && lefthook install && dwgit install && dwgit uninstall").ok();
    assert!(repo.path(".git/info/exclude").is_symlink());
    assert_eq!(repo.read(".git/shared"), "mine\n");
}

#[test]
fn lefthook() {
    if !has("lefthook") {
        return;
    }
    let prepare = || {
        let repo = project();
        let job = |hook: Hook| {
            let input = if hook == Hook::PrePush { ", use_stdin: true" } else { "" };
            format!("{hook}:\n  jobs:\n    - {{name: theirs, run: '../theirs {hook} {{0}} </dev/null'{input}}}\n")
        };
        repo.write("lefthook.yml", Hook::ALL.map(job).concat().replace("pre-push {0} </dev/null", "pre-push {1}"));
        repo
    };
    in_either_order(prepare, "lefthook install", |repo| {
        install_at_once(repo);
        repo.sh("lefthook install").ok();
        assert_eq!(repo.git(&["status", "--porcelain"]).stdout, "?? lefthook.yml\n");
        let message = "prepare-commit-msg .git/COMMIT_EDITMSG message \ncommit-msg .git/COMMIT_EDITMSG ";
        let theirs = each_runs_once(repo);
        assert_eq!(theirs, format!("pre-commit \n{message}\npost-commit \npre-push origin {}\n", first_push(repo)));
        repo.stage("a.txt", "a").typing(&token(6)).git(&["commit"]).refused("secret");
        a_deleted_token_is_not_pushed(repo);
    });
}

#[test]
fn commits_stay_guarded_when_lefthook_takes_pre_commit() {
    if !has("lefthook") {
        return;
    }
    let repo = project();
    repo.script(".git/hooks/pre-commit", "echo mine")
        .write("lefthook.yml", "pre-commit:\n  jobs:\n    - run: 'true'\n");
    repo.sh("dwgit install && lefthook install").ok();
    commit_token(&repo, &[]).refused("secret");
    repo.dwgit(&["uninstall"]).ok();
    assert_eq!(repo.read(".git/hooks/pre-commit.old"), "#!/bin/sh\necho mine\n");
}

fn beside_framework(tool: &str) {
    if !has(tool) {
        return;
    }
    let prepare = || {
        let repo = project();
        let hook = "{id: theirs, name: theirs, entry: ../theirs, language: system, stages: [pre-commit, commit-msg]}";
        repo.commit_unguarded(
            &[(".pre-commit-config.yaml", &format!("repos: [{{repo: local, hooks: [{hook}]}}]"))],
            "Add",
        );
        repo.script(".git/hooks/pre-push", "../theirs older \"$1\"");
        repo
    };
    let setup = format!("{tool} install -t pre-commit -t commit-msg -t pre-push");
    in_either_order(prepare, &setup, |repo| {
        repo.dwgit(&["install"]).ok();
        repo.sh(&setup).ok();
        repo.dwgit(&["doctor"]).ok().never_says("warning");
        let theirs = each_runs_once(repo);
        assert_eq!(theirs, format!("notes.txt \n.git/COMMIT_EDITMSG \nolder origin {}\n", first_push(repo)));
    });
}

#[test]
fn pre_commit() {
    beside_framework("pre-commit");
}

#[test]
fn prek() {
    beside_framework("prek");
}

/// Commits and pushes a file through Git LFS, and expects the remote to have its content.
fn lfs_uploads(repo: &Repo) {
    repo.sh("git lfs track '*.bin' && echo data > a.bin && git add .gitattributes a.bin").ok();
    each_runs_once(repo);
    assert_eq!(repo.beside("remote").sh("cat lfs/objects/*/*/*").ok().stdout, "data\n");
}

#[test]
fn git_lfs_first() {
    if !has("git-lfs") {
        return;
    }
    let repo = project();
    repo.sh("git lfs install").ok();
    let before = hook_state(&repo);
    repo.sh("dwgit install && dwgit uninstall").ok();
    assert_eq!(hook_state(&repo), before);
    repo.dwgit(&["install"]).ok();
    lfs_uploads(&repo);
    // What LFS suggests on meeting a hook that is not its own.
    repo.sh("git lfs update --force && dwgit install && dwgit uninstall").ok();
    let hooks =
        |state: std::collections::BTreeMap<std::path::PathBuf, _>| state.into_iter().skip(1).collect::<Vec<_>>();
    assert_eq!(hooks(hook_state(&repo)), hooks(before));
}

#[test]
fn git_lfs_second_still_uploads_and_gets_its_hooks_on_uninstall() {
    if !has("git-lfs") {
        return;
    }
    let repo = project();
    repo.dwgit(&["install"]).ok();
    repo.sh("git lfs install").says("Hook already exists");
    lfs_uploads(&repo);
    repo.dwgit(&["uninstall"]).ok().says("git lfs update");
    repo.sh("git lfs update").ok();
}

#[test]
fn git_lfs_works_in_a_clone_that_got_dwgit_from_the_template() {
    if !has("git-lfs") {
        return;
    }
    let repo = project();
    repo.sh("git lfs install && dwgit install --global && dwgit install").ok();
    lfs_uploads(&repo);
    let clone = repo.beside("remote").clone_to("clone", &[]);
    assert_eq!(clone.read("a.bin"), "data\n");
    clone.stage("b.bin", "more\n").commit("Add").ok();
    push(&clone).ok();
    repo.beside("remote").sh("cat lfs/objects/*/*/*").ok().says("more");
}
