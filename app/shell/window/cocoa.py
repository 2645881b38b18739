"""Hears that macOS is about to end the process. Import it only there."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from pyglet.libs.darwin import cocoapy

_objc: Any = cocoapy
_callbacks: list[Callable[[], None]] = []


def willTerminate_(observer: object, notification: object) -> None:
    """pyglet makes the selector from this name."""
    for callback in _callbacks:
        callback()


_subclass = _objc.ObjCSubclass("NSObject", "TidewrightQuitObserver")
_subclass.method("v@")(willTerminate_)


@contextmanager
def before_quitting(callback: Callable[[], None]) -> Iterator[None]:
    """Cmd+Q, the Dock's Quit and logging out all end the process without running `finally` or `atexit`."""
    center = _objc.ObjCClass("NSNotificationCenter").defaultCenter()
    observer = _objc.ObjCClass("TidewrightQuitObserver").alloc().init()
    name = _objc.get_NSString("NSApplicationWillTerminateNotification")
    center.addObserver_selector_name_object_(observer, _objc.get_selector("willTerminate:"), name, None)
    _callbacks.append(callback)
    try:
        yield
    finally:
        _callbacks.remove(callback)
        center.removeObserver_(observer)
