//! Checks that each hook reaches dwgit, and that the hook scripts are up to date.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::probe::{self, Outcome};
use super::{Check, elsewhere};
use crate::files::{exists, is_executable, is_same_file, start_of_file};
use crate::git::Repository;
use crate::git::hook_setup::will_run_configured;
use crate::hooks::Hook;
use crate::hooks::install::folder::{Owner, display_path};
use crate::hooks::install::remedy::{RUN_INSTALL, Remedy, describe_hooks_path};
use crate::hooks::install::route::{Gap, Route, Setup};
use crate::hooks::install::script::{Binary, SPARE, Script, on_path};
use crate::hooks::install::words::calls_spare;

/// Ends the message for a hook that `doctor` checked by reading its files, without having git run it.
const NOT_TESTED: &str = "not tested, since that would run other hooks";

pub fn checks(repository: &Repository) -> Result<Vec<Check>> {
    let setup = Setup::of(repository)?;
    let is_shared = setup.folder.as_ref().is_some_and(|folder| folder.owner == Owner::Shared);
    let reinstall = if is_shared { "run `dwgit install --shared`" } else { "run `dwgit install`" };
    let routes = Hook::ALL.map(|hook| (hook, setup.route(hook)));
    // If `core.hooksPath` switches the hook files off, it gets no line of its own: each hook's check names it.
    let redirection = setup.hooks_path.as_ref().filter(|_| setup.folder.is_some());
    let mut checks =
        Vec::from_iter(redirection.map(|setting| Check::ok("core.hooksPath", describe_hooks_path(setting))));
    for (hook, route) in &routes {
        checks.push(check_route(repository, &setup, *hook, route, reinstall)?);
    }
    let scripts = routes.iter().filter_map(|(hook, route)| match route {
        Route::Script(file, script) | Route::Framework(file, script) => Some((*hook, display_path(file), script)),
        _ => None,
    });
    for (hook, file, _) in scripts.clone().filter(|(_, _, script)| script.is_edited()) {
        let help = format!("{reinstall}, which saves a copy; put your own commands in a hook of their own first");
        checks.push(Check::warning(hook.name(), format!("{file} was edited; lines added at its end never run"), help));
    }
    if let Some((hook, _, script)) = scripts.into_iter().find(|(_, _, script)| !script.is_edited()) {
        checks.push(check_binary(hook, script, reinstall)?);
    }
    checks.extend(elsewhere::checks(repository, &setup)?);
    Ok(checks)
}

/// Checks that `hook` reaches dwgit by its `route`. `reinstall` is the advice to give if installing again would help.
fn check_route(repository: &Repository, setup: &Setup, hook: Hook, route: &Route, reinstall: &str) -> Result<Check> {
    Ok(match route {
        Route::Script(file, _) => check_script_run_by_git(repository, setup, hook, file, reinstall)?,
        Route::Framework(file, _) => check_script_run_by_tool(
            repository,
            hook,
            file,
            format!("pre-commit or prek runs {} ({NOT_TESTED})", display_path(file)),
        ),
        Route::CallingFile(file) if calls_spare(&start_of_file(file), hook) => {
            let spare = repository.common_dir().join(SPARE);
            check_script_run_by_tool(
                repository,
                hook,
                &spare,
                format!("{} calls dwgit ({NOT_TESTED})", display_path(file)),
            )
        }
        Route::Manifest(file) => check_framework_hook(hook, file),
        Route::CallingFile(file) if on_path().is_some() => {
            Check::ok(hook.name(), format!("{} calls dwgit ({NOT_TESTED})", display_path(file)))
        }
        Route::CallingFile(file) => {
            let folder = Binary::running()?.path().parent().map(display_path).unwrap_or_default();
            let message = format!("{} calls dwgit, which is not on PATH", display_path(file));
            Check::error(hook.name(), message, Remedy::step(format!("add {folder} to PATH")))
        }
        Route::Broken(gap) => {
            let is_run_from_configuration = probe::configured_entry(repository, hook)?.is_answered();
            if !is_run_from_configuration && let Some(file) = configured_framework(repository, setup, hook)? {
                return Ok(check_framework_hook(hook, &file));
            }
            check_broken_route(setup, hook, gap, is_run_from_configuration)?
        }
    })
}

/// Checks a `script` of dwgit's that git runs itself, by having git run it.
fn check_script_run_by_git(
    repository: &Repository,
    setup: &Setup,
    hook: Hook,
    script: &Path,
    reinstall: &str,
) -> Result<Check> {
    let script = display_path(script);
    if let Outcome::Failed(printed) = probe::hook_file(repository, hook)? {
        let why = if printed.is_empty() { printed } else { format!(": {printed}") };
        let help =
            format!("{reinstall}; if that does not help, check that git is 2.36 or later and may run files there");
        return Ok(Check::error(hook.name(), format!("{script} did not reach dwgit{why}"), Remedy::step(help)));
    }
    let kept = setup.folder.as_ref().map(|folder| folder.kept_file(hook)).filter(|kept| is_executable(kept));
    let also = kept.map(|kept| format!("; {} runs too", display_path(&kept))).unwrap_or_default();
    Ok(Check::ok(hook.name(), format!("git ran {script}, and dwgit answered{also}")))
}

/// Checks a hook that pre-commit or prek runs because their configuration file `config` lists dwgit.
fn check_framework_hook(hook: Hook, config: &Path) -> Check {
    if hook != Hook::PrePush {
        return Check::ok(hook.name(), format!("{} calls dwgit ({NOT_TESTED})", display_path(config)));
    }
    let message = format!("{} shows dwgit only one branch of a push, and no tag", display_path(config));
    Check { leaves_pushes_open: true, ..Check::warning(hook.name(), message, "run `dwgit install` too") }
}

/// Checks a hook whose file does not lead to dwgit. The entry in git's configuration may still do so.
fn check_broken_route(setup: &Setup, hook: Hook, gap: &Gap, is_run_from_configuration: bool) -> Result<Check> {
    let (mut cause, remedy) = setup.explain(hook, gap);
    if let Some(kept) = setup.folder.as_ref().map(|folder| folder.kept_file(hook)).filter(|kept| exists(kept)) {
        cause += &format!("; {} does not run", display_path(&kept));
    }
    if !is_run_from_configuration {
        // git 2.54 and later need no hook file, so under them `dwgit install` is remedy enough.
        let needs_only_install = will_run_configured(&hook.config_name(), hook.name())?;
        let remedy = if needs_only_install { Remedy::step(RUN_INSTALL) } else { remedy };
        return Ok(Check::error(hook.name(), cause, remedy));
    }
    let message = format!("git ran it from its configuration, which only git 2.54 and later do ({cause})");
    let is_own_folder = setup.folder.as_ref().is_some_and(|folder| folder.owner == Owner::Repository);
    if is_own_folder && matches!(gap, Gap::Uninstalled(_)) {
        return Ok(Check::warning(hook.name(), message, remedy.help));
    }
    Ok(Check::ok(hook.name(), message))
}

/// Checks a `script` of dwgit's that another tool runs. The script is run alone, to see that it finds a binary.
fn check_script_run_by_tool(repository: &Repository, hook: Hook, script: &Path, message: String) -> Check {
    if probe::finds_binary(repository, script, hook) {
        return Check::ok(hook.name(), message);
    }
    Check::error(
        hook.name(),
        format!("{} cannot find dwgit", display_path(script)),
        Remedy::step("run `dwgit install`"),
    )
}

/// Returns prek's configuration file, if it lists dwgit and git runs prek for `hook`. Under git 2.54 and later, prek
/// writes no hook script and registers itself in git's configuration instead.
fn configured_framework(repository: &Repository, setup: &Setup, hook: Hook) -> Result<Option<PathBuf>> {
    let is_run = repository.configured_hooks(hook.name())?.iter().any(|name| name.starts_with("prek-"));
    Ok(setup.framework_config_with(hook).filter(|_| is_run))
}

/// Checks that the hook scripts name the running binary, and are the ones that this version would write.
fn check_binary(hook: Hook, script: &Script, reinstall: &str) -> Result<Check> {
    let running = Binary::running()?;
    let Some(named) = script.binary() else {
        return Ok(Check::warning("binary", "the hook scripts do not say where dwgit is", reinstall));
    };
    let path = named.path().display();
    Ok(if !is_executable(named.path()) {
        Check::warning("binary", format!("{path} has moved, so each hook has to search for another"), reinstall)
    } else if !is_same_file(named.path(), running.path()) {
        let message = format!("the hooks run {path}, not this dwgit, {}", running.path().display());
        Check::warning("binary", message, format!("{reinstall} to have them run this one"))
    } else if named.script(Some(hook)) != script.text {
        Check::warning("binary", "another version of dwgit wrote the hooks", reinstall)
    } else {
        Check::ok("binary", format!("{path}, version {}", env!("CARGO_PKG_VERSION")))
    })
}
