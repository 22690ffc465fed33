"""A real IMAP server on loopback, with one mailbox, and a certificate from a CA of its own.

Given an issuer, it takes XOAUTH2 as well, and hands mail by SMTP to another server.
"""

import grp
import imaplib
import os
import pwd
import ssl
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path
from urllib.parse import quote

import trustme

from tests.support.desk import Process, steady_port
from tests.support.issuer import CLIENT, OTHER_CLIENT, SECRET

PROGRAM = ("dovecot", "/usr/sbin/dovecot")
USER, PASSWORD = "support@kitebase.example", "kite/s@cret"
CONFIG = """
base_dir = {folder}/run
state_dir = {folder}/run
log_path = /dev/stderr
protocols = imap
listen = 127.0.0.1
ssl_cert = <{folder}/server.pem
ssl_key = <{folder}/server.pem
auth_failure_delay = 0
default_login_user = {login}
default_internal_user = {user.pw_name}
default_internal_group = {group}
first_valid_uid = 1
mail_location = maildir:~/Maildir
mail_fsync = never
passdb {{
  driver = static
  mechanisms = plain
  args = password={password} nodelay=y {login_rules}
}}
userdb {{
  driver = static
  args = uid={user.pw_uid} gid={user.pw_gid} home={folder}/home
}}
service anvil {{
  chroot =
  unix_listener anvil-auth-penalty {{
    mode = 0
  }}
}}
service imap-login {{
  chroot =
  inet_listener imap {{
    port = {plain_port}
  }}
  inet_listener imaps {{
    port = {port}
  }}
}}
"""
OAUTH = """
protocols = imap submission
auth_mechanisms = plain xoauth2
hostname = mail.test
submission_relay_host = 127.0.0.1
submission_relay_port = {relay_port}
passdb {{
  driver = oauth2
  mechanisms = xoauth2
  args = {folder}/people.conf
}}
passdb {{
  driver = oauth2
  mechanisms = xoauth2
  args = {folder}/application.conf
}}
service submission-login {{
  chroot =
  inet_listener submission {{
    port = {smtp_port}
  }}
}}
"""
INTROSPECTION = """
introspection_mode = post
introspection_url = {url}/introspect
force_introspection = yes
active_attribute = active
active_value = true
"""


class Dovecot:
    def __init__(self, program, login_rules=""):
        self._program, self._login_rules = program, login_rules
        self.port, plain_port = self._ports = steady_port(), steady_port()
        login = f"{quote(USER, safe='')}:{quote(PASSWORD, safe='')}"
        self.url = f"imaps://{login}@127.0.0.1:{self.port}"
        self.starttls_url = f"imap://{login}@127.0.0.1:{plain_port}/INBOX"

    def __enter__(self):
        with ExitStack() as stack:
            # Not under pytest's folder, which only its owner may enter: Dovecot gives up root.
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="dovecot-")))
            process = Process([self._program, "-F", "-c", self._configure(folder)])
            stack.callback(process.close)
            stack.callback(process.stop)
            process.wait_until(lambda: "starting up" in process.log)
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *exception):
        self._stack.close()

    @contextmanager
    def inbox(self):
        tls = ssl.create_default_context(cafile=self.ca_file)
        with imaplib.IMAP4_SSL("127.0.0.1", self.port, ssl_context=tls) as client:
            client.login(USER, PASSWORD)
            client.select()
            yield client

    def deliver(self, *mails, flags=None, at=None):
        with self.inbox() as client:
            for mail in mails:
                assert client.append("INBOX", flags, at, bytes(mail))[0] == "OK"

    def count(self, criteria):
        with self.inbox() as client:
            return len(client.search(None, criteria)[1][0].split())

    def empty(self):
        with self.inbox() as client:
            client.uid("STORE", "1:*", "+FLAGS", r"(\Deleted)")
            client.expunge()

    def _configure(self, folder):
        is_root = os.getuid() == 0
        user = pwd.getpwnam("nobody") if is_root else pwd.getpwuid(os.getuid())
        folder.chmod(0o755)
        (folder / "home").mkdir()
        os.chown(folder / "home", user.pw_uid, user.pw_gid)
        authority = self.authority = trustme.CA()
        self.ca_file = str(folder / "ca.pem")
        authority.cert_pem.write_to_path(self.ca_file)
        issued = authority.issue_cert("127.0.0.1")
        issued.private_key_and_cert_chain_pem.write_to_path(folder / "server.pem")
        config = CONFIG.format(
            folder=folder,
            user=user,
            login="dovenull" if is_root else user.pw_name,
            group=grp.getgrgid(user.pw_gid).gr_name,
            password=PASSWORD,
            login_rules=self._login_rules,
            port=self.port,
            plain_port=self._ports[1],
        )
        (folder / "dovecot.conf").write_text(config)
        return folder / "dovecot.conf"


class OAuthDovecot(Dovecot):
    """It asks the issuer about each token. The mailbox is open to its owner and to one client."""

    def __init__(self, program, issuer, relay):
        super().__init__(program)
        self._issuer, self._relay, self.smtp_port = issuer, relay, steady_port()

    def _configure(self, folder):
        path = super()._configure(folder)
        for name, client, whose in (
            ("people", CLIENT, "username_attribute = username"),
            (
                "application",
                OTHER_CLIENT,
                f"username_attribute = client_id\nusername_format = {OTHER_CLIENT}",
            ),
        ):
            url = self._issuer.url.replace("//", f"//{client}:{SECRET}@")
            (folder / f"{name}.conf").write_text(f"{INTROSPECTION.format(url=url)}{whose}\n")
        ports = {"relay_port": self._relay.port, "smtp_port": self.smtp_port}
        path.write_text(path.read_text() + OAUTH.format(folder=folder, **ports))
        return path
