"""HTTP and the user's browser."""

import http.client
import time
import urllib.error
import urllib.request
import webbrowser
from email.utils import mktime_tz, parsedate_tz
from pathlib import Path


class _NoRedirects(urllib.request.HTTPRedirectHandler):
    def redirect_request(self, *_: object, **__: object) -> None:
        return None


def _seconds(retry_after: str) -> float | None:
    if retry_after.strip().isdecimal():
        return min(float(retry_after), 1e9)
    date = parsedate_tz(retry_after)
    return mktime_tz(date) - time.time() if date else None


def without_address(error: object) -> str:
    """An exception's own message may quote the URL, which is a secret."""
    if isinstance(error, TimeoutError):
        return "timed out"
    if isinstance(error, ValueError | http.client.InvalidURL) and not isinstance(error, OSError):
        return "not a valid address"
    words = getattr(error, "reason", None) or getattr(error, "strerror", None)
    return str(words or type(error).__name__)


def post(url: str, body: str, timeout: float) -> dict[str, object]:
    """Posts JSON once, and follows no redirect."""
    headers = {"Content-Type": "application/json; charset=utf-8", "User-Agent": "firedamp"}
    try:
        request = urllib.request.Request(url, body.encode(), headers)
        with urllib.request.build_opener(_NoRedirects).open(request, timeout=timeout) as response:
            return {"status": response.status}
    except urllib.error.HTTPError as error:
        return {"status": error.code, "retry_after": _seconds(error.headers.get("Retry-After", ""))}
    except urllib.error.URLError as error:
        return {"failure": without_address(error.reason)}
    except (OSError, ValueError, http.client.HTTPException) as error:
        return {"failure": without_address(error)}


def open_file(path: str) -> bool:
    return webbrowser.open(Path(path).as_uri())
