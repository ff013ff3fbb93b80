"""SMTP. A failure is reported by its step and code, as a server's words may quote a credential."""

import smtplib
import ssl
from contextlib import closing, suppress
from email.message import EmailMessage
from email.utils import formatdate, make_msgid
from urllib.parse import unquote, urlsplit

from firedamp._host.web import without_address

_STEPS = {
    smtplib.SMTPAuthenticationError: "login",
    smtplib.SMTPSenderRefused: "sender",
    smtplib.SMTPDataError: "message",
}


def names_a_server(url: str) -> bool:
    try:
        parts = urlsplit(url)
        is_bare = parts.path in ("", "/") and not parts.query and not parts.fragment
        return (
            parts.scheme in ("smtp", "smtps")
            and is_bare
            and bool(parts.hostname)
            and parts.port != 0
        )
    except ValueError:
        return False


def _deliver(url: str, message: EmailMessage, domain: str, timeout: float) -> None:
    parts, tls = urlsplit(url), ssl.create_default_context()
    host = parts.hostname or ""
    server = (
        smtplib.SMTP_SSL(host, parts.port or 465, domain, timeout=timeout, context=tls)
        if parts.scheme == "smtps"
        else smtplib.SMTP(host, parts.port or 587, domain, timeout)
    )
    with closing(server):
        if parts.username:
            if parts.scheme == "smtp":
                server.starttls(context=tls)
            server.login(unquote(parts.username), unquote(parts.password or ""))
        server.send_message(message)
        with suppress(OSError):  # It has arrived, whatever becomes of the farewell.
            server.quit()


def send(
    url: str, sender: str, recipient: str, subject: str, body: str, message_id: str, timeout: float
) -> dict[str, object] | None:
    """Returns None if the server took it."""
    domain = sender.partition("@")[2]
    message = EmailMessage()
    message["From"], message["To"], message["Subject"] = sender, recipient, subject
    message["Date"] = formatdate(usegmt=True)
    message["Message-ID"] = f"<{message_id}@{domain}>" if message_id else make_msgid(domain=domain)
    message["Auto-Submitted"] = "auto-generated"
    message.set_content(body, cte="quoted-printable")
    try:
        _deliver(url, message, domain, timeout)
    except smtplib.SMTPRecipientsRefused as error:
        return {"step": "recipient", "code": error.recipients[recipient][0]}
    except smtplib.SMTPResponseException as error:
        return {"step": _STEPS.get(type(error), "connection"), "code": error.smtp_code}
    except smtplib.SMTPNotSupportedError:
        return {"failure": "a login needs STARTTLS and AUTH, and the server lacks one"}
    except (OSError, ValueError) as error:
        return {"failure": without_address(error)}
    return None
