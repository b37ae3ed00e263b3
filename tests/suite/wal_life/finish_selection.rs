//! `finish` takes what the pauses held, and what one more pause would take.

use crate::harness::Repo;
use crate::pause::{WAL, committed, pause, status};

/// A pause that edits src/a.py and lib/b.py, and adds lib/n.py.
fn paused() -> Repo {
    let repo = Repo::guarded();
    repo.commit_unguarded(&[("src/a.py", "a = 1\n"), ("lib/b.py", "b = 1\n")], "Add");
    repo.git(&["switch", "-qc", "work"]).ok();
    repo.write("src/a.py", "a = 2\n").write("lib/b.py", "b = 2\n").write("lib/n.py", "n = 2\n");
    pause(&repo, "true", &["src", "lib"]).ok();
    repo
}

fn in_head(repo: &Repo) -> String {
    repo.git(&["show", "HEAD:src/a.py", "HEAD:lib/b.py", "HEAD:lib/n.py"]).ok().stdout
}

#[test]
fn files_outside_a_sparse_checkout_keep_their_paused_version() {
    for index in ["--no-sparse-index", "--sparse-index"] {
        for finish in ["dwgit finish -m Done", "dwgit finish && git commit -m Done"] {
            let repo = paused();
            repo.git(&["sparse-checkout", "set", "--cone", index, "src", ".dw"]).ok();
            repo.write("src/a.py", "a = 3\n").sh(finish).ok().says("added: lib/n.py").never_says("left out");
            assert_eq!(committed(&repo), ["M lib/b.py", "A lib/n.py", "M src/a.py"]);
            assert_eq!((in_head(&repo).as_str(), status(&repo).as_str()), ("a = 3\nb = 2\nn = 2\n", ""));
            assert!(!repo.path("lib").exists());
        }
    }
}

#[test]
fn edits_that_a_pause_would_leave_are_not_committed() {
    for (is_declared, then) in [
        (false, "true"),
        (false, "git add lib"),
        (false, "git rm -q --cached lib/b.py lib/n.py"),
        (true, "git update-index --skip-worktree lib/b.py lib/n.py"),
        (true, "git update-index --assume-unchanged lib/b.py lib/n.py"),
    ] {
        let repo = paused();
        if !is_declared {
            repo.write(WAL, repo.read(WAL).replace("lib/b.py, lib/n.py, ", ""));
        }
        repo.write("lib/b.py", "private = 1\n").write("lib/n.py", "private = 2\n").sh(then).ok();
        repo.dwgit(&["finish", "-m", "Done"]).ok().says("left out: lib/b.py, lib/n.py");
        assert_eq!(in_head(&repo), "a = 2\nb = 2\nn = 2\n", "{then}");
        assert_eq!(repo.read("lib/b.py") + &repo.read("lib/n.py"), "private = 1\nprivate = 2\n");
    }
}

#[test]
fn a_new_file_that_was_untracked_again_is_neither_committed_nor_reported_as_added() {
    for ignored in ["cust.csv", "data/", ""] {
        let repo = paused();
        repo.write("data/cust.csv", "c\n").dwgit(&["pause", "data"]).ok();
        repo.write(".git/info/exclude", ignored).git(&["rm", "-q", "--cached", "data/cust.csv"]).ok();
        repo.dwgit(&["finish", "-m", "Done"]).ok().says("committed 3 files").never_says("cust.csv");
        assert_eq!(committed(&repo), ["M lib/b.py", "A lib/n.py", "M src/a.py"]);
        assert_eq!(repo.read("data/cust.csv"), "c\n");
    }
}

#[test]
fn a_declared_file_is_followed_through_git_mv() {
    for command in ["dwgit finish -m Done", "dwgit pause && dwgit finish -m Done"] {
        let repo = paused();
        repo.git(&["mv", "lib/n.py", "lib/new.py"]).ok();
        repo.sh(command).ok().never_says("left out");
        assert_eq!(committed(&repo), ["M lib/b.py", "A lib/new.py", "M src/a.py"], "{command}");
        assert_eq!(status(&repo), "");
    }
}

#[test]
fn a_version_that_only_the_index_has_is_saved_first() {
    for command in ["dwgit pause src", "dwgit finish", "dwgit finish -m Done"] {
        let repo = paused();
        repo.stage("src/a.py", "WORK = 1\n").write("src/a.py", "a = 2\n");
        repo.sh(command).ok().says("staged for src/a.py differs from the disk, and is saved in checkpoint");
        repo.dwgit(&["checkpoint", "restore", "src/a.py"]).ok();
        assert_eq!(repo.git(&["show", ":src/a.py"]).stdout, "WORK = 1\n", "{command}");
    }
}

#[test]
fn what_a_hook_stages_is_in_the_commit_and_the_index() {
    let repo = paused();
    repo.script(".git/hooks/pre-commit", "echo 'a = 4' > src/a.py; git add src/a.py");
    repo.inside("lib").dwgit(&["finish", "-m", "Done"]).ok();
    assert_eq!((in_head(&repo).as_str(), status(&repo).as_str()), ("a = 4\nb = 2\nn = 2\n", ""));
}

#[test]
fn work_that_no_pause_holds_can_be_the_first_commit() {
    let repo = Repo::unborn();
    repo.write("a.txt", "a\n").write(WAL, "goal: Start\nfiles: a.txt\n").git(&["add", "-N", "a.txt"]).ok();
    repo.dwgit(&["finish", "-m", "Start"]).ok();
    assert_eq!((committed(&repo), status(&repo)), (vec!["A a.txt".to_owned()], String::new()));
}
