"""Messages to customers."""

import smtplib
from email.message import EmailMessage

SENDER = "shop@example.com"


def compose(recipient: str, subject: str, body: str) -> EmailMessage:
    message = EmailMessage()
    message["From"], message["To"], message["Subject"] = SENDER, recipient, subject
    message.set_content(body)
    return message


def send_mail(recipient: str, subject: str, body: str) -> None:
    """Send a plain-text email."""
    with smtplib.SMTP("localhost") as server:
        server.send_message(compose(recipient, subject, body))
