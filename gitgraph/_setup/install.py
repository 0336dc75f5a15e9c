"""`install` and `uninstall`. Both write only inside the git directory."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from gitgraph._errors import GitgraphError
from gitgraph._git.repository import Repository
from gitgraph._processes import find_program
from gitgraph._results.reports import SetupReport
from gitgraph._setup.alias import ALIAS, alias_command
from gitgraph._setup.block import add_block, can_hold_block, leading_block, remove_block
from gitgraph._setup.config import values
from gitgraph._setup.driver import DRIVER, driver_command, merge_attribute
from gitgraph._setup.forwarding import point_git_at_stubs, stop_forwarding, write_stubs
from gitgraph._setup.inspection import hook_problem
from gitgraph._setup.interpreter import LASTING_INSTALL, cache_warning, has_gitgraph
from gitgraph._setup.locations import (
    hooks_folder,
    is_private,
    shown,
    stub_folder,
    users_hooks_path,
)
from gitgraph._setup.managers import framework_of, hook_is_listed, manager_notes
from gitgraph._snapshot.base import BASE_PATH
from gitgraph._snapshot.inventory import FOLDER

# The pre-commit framework and lefthook rename a hook that is in their way.
_HOOK_NAMES = ("pre-commit", "pre-commit.legacy", "pre-commit.old")


def install(repository: Repository, *, alias: bool = False) -> SetupReport:
    """Set up the hook and the merge driver, and prove that git will run the hook.

    With `alias`, also make `git graph` run this copy of gitgraph.
    """
    if not has_gitgraph(sys.executable) and not find_program("gitgraph"):
        raise GitgraphError(
            f"git could not start gitgraph: it is neither installed in {sys.executable} nor on PATH"
        )
    report = SetupReport(changes=[])
    with _explaining_os_errors():
        if repository.root is None:
            report.notes.append("there is no work tree here, so no hook is installed")
        else:
            if not _leave_hook_to_framework(repository, repository.root, report, alias):
                _install_hook_or_nothing(repository, report)
                if warning := cache_warning(sys.executable):
                    report.notes.append(f"{warning}; {LASTING_INSTALL}")
            report.notes.extend(manager_notes(repository.root))
            _check_attribute(repository, repository.root, report)
        if DRIVER.take(repository, driver_command()):
            report.changes.append(f"set {DRIVER.key}")
        if alias:
            install_alias(repository, report)
    return report


def uninstall(repository: Repository) -> SetupReport:
    """Put back what `install` found, with whatever the user has changed since."""
    report = SetupReport(changes=[])
    with _explaining_os_errors():
        _remove_hook(repository, report)
        for setting in (DRIVER, ALIAS):
            if setting.give_back(repository):
                report.changes.append(f"removed gitgraph's {setting.key}")
    return report


@contextmanager
def _explaining_os_errors() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        path = error.filename2 or error.filename or "the git directory"
        raise GitgraphError(f"cannot set up {path}: {error.strerror or error}") from None


def _leave_hook_to_framework(
    repository: Repository, root: str, report: SetupReport, is_its_copy: bool
) -> bool:
    """Return whether the pre-commit framework is to run our hook, and if so remove a second one."""
    if not hook_is_listed(root):
        return False
    hook = os.path.join(hooks_folder(repository, users_hooks_path(repository)), "pre-commit")
    if os.access(hook, os.X_OK) and (framework := framework_of(hook)):
        _remove_hook(repository, report)
        report.notes.append(f"{framework} runs gitgraph's hook, so no other is installed")
        return True
    if is_its_copy and hook_problem(repository):
        report.notes.append("before you commit here, run `pre-commit install` or `prek install`")
    return is_its_copy


def install_alias(repository: Repository, report: SetupReport) -> None:
    theirs = [value for value in values(repository, ALIAS.key) if not ALIAS.is_ours(value)]
    if ALIAS.take(repository, alias_command()):
        report.changes.append(f"set {ALIAS.key}, so `git graph` works in this clone")
        if theirs:
            report.notes.append(
                f"your alias.graph ({theirs[-1]}) is hidden here until `git graph uninstall`"
            )
    ours = os.path.dirname(sys.executable)
    if program := find_program("git-graph", avoid=lambda folder: folder == ours):
        report.notes.append(f"git prefers {program} to the alias")


def _install_hook_or_nothing(repository: Repository, report: SetupReport) -> None:
    was_installed = any(leading_block(path) for path in _possible_hooks(repository))
    try:
        _install_hook(repository, report)
        if problem := hook_problem(repository):
            raise GitgraphError(f"the hook would not run: {problem}")
    except (GitgraphError, OSError):
        if not was_installed:
            with suppress(GitgraphError, OSError):
                _remove_hook(repository, report)
        raise


def _install_hook(repository: Repository, report: SetupReport) -> None:
    hooks_path = users_hooks_path(repository)
    folder = hooks_folder(repository, hooks_path)
    hook = os.path.join(folder, "pre-commit")
    in_place = is_private(repository, folder) and can_hold_block(hook)
    if not in_place:
        hook = os.path.join(stub_folder(repository), "pre-commit")
        if not can_hold_block(hook):
            raise GitgraphError(f"{hook} is no longer gitgraph's stub; move it to {folder}")
        if write_stubs(repository, hooks_path) | point_git_at_stubs(repository, hooks_path):
            stubs = shown(repository, stub_folder(repository))
            report.changes.append(
                f"set core.hooksPath to {stubs}, which forwards to {shown(repository, folder)}"
            )
        report.notes.append(_forwarding_note(shown(repository, folder)))
    if add_block(hook):
        report.changes.append(f"added gitgraph to {shown(repository, hook)}")
    # A block that is left elsewhere could run too.
    _remove_blocks(repository, report, keep=hook)
    if in_place:
        _stop_forwarding(repository, report)


def _forwarding_note(folder: str) -> str:
    if folder.replace(os.sep, "/") in ("/dev/null", os.devnull):
        return f"core.hooksPath was {folder}: gitgraph's hook is on, and all others stay off"
    return (
        f"the hooks in {folder} are unchanged and still run; for a tool that objects to "
        "core.hooksPath, run `git graph uninstall`, the tool, then `git graph install`"
    )


def _check_attribute(repository: Repository, root: str, report: SetupReport) -> None:
    if os.path.exists(os.path.join(root, FOLDER, ".gitattributes")):
        attribute = merge_attribute(repository)
        if attribute != "gitgraph":
            report.notes.append(
                f"the merge driver will not run: the merge attribute of {BASE_PATH} is "
                f"'{attribute}'; check .codegraph/.gitattributes and info/attributes in the git "
                "directory"
            )


def _possible_hooks(repository: Repository) -> list[str]:
    folders = (
        hooks_folder(repository, None),
        hooks_folder(repository, users_hooks_path(repository)),
        stub_folder(repository),
    )
    private = {os.path.realpath(folder) for folder in folders if is_private(repository, folder)}
    return [os.path.join(folder, name) for folder in sorted(private) for name in _HOOK_NAMES]


def _remove_blocks(repository: Repository, report: SetupReport, keep: str | None = None) -> None:
    kept = keep and os.path.realpath(keep)
    for path in _possible_hooks(repository):
        if path != kept and remove_block(path):
            report.changes.append(f"removed gitgraph from {shown(repository, path)}")


def _stop_forwarding(repository: Repository, report: SetupReport) -> None:
    if stop_forwarding(repository):
        report.changes.append("removed gitgraph's stubs and its core.hooksPath")
        if os.path.isdir(stub_folder(repository)):
            stubs = shown(repository, stub_folder(repository))
            report.notes.append(f"{stubs} holds hooks that are not gitgraph's; they no longer run")


def _remove_hook(repository: Repository, report: SetupReport) -> None:
    _remove_blocks(repository, report)
    _stop_forwarding(repository, report)
