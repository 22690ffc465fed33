"""Signed and encrypted mail, winmail.dat and invitations, as mail programs make them."""

import struct
from functools import cache

import trustme
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.serialization import pkcs7

MESSAGE, ATTACHMENT = 1, 2
CODEPAGE, BODY, PROPERTIES = 0x00069007, 0x0002800C, 0x00069003
NEW_FILE, FILE_NAME, FILE_DATA = 0x00069002, 0x00018010, 0x0006800F
RTF, HTML = 0x1009, 0x1013
DER, BINARY = serialization.Encoding.DER, [pkcs7.PKCS7Options.Binary]


@cache
def _signer():
    issued = trustme.CA(key_type=trustme.KeyType.RSA).issue_cert(
        "ann@fern.example", key_type=trustme.KeyType.RSA
    )
    certificate = x509.load_pem_x509_certificate(issued.cert_chain_pems[0].bytes())
    return certificate, serialization.load_pem_private_key(issued.private_key_pem.bytes(), None)


def signed(content):
    builder = pkcs7.PKCS7SignatureBuilder().set_data(content)
    return builder.add_signer(*_signer(), hashes.SHA256()).sign(DER, BINARY)


def encrypted(content):
    builder = pkcs7.PKCS7EnvelopeBuilder().set_data(content)
    return builder.add_recipient(_signer()[0]).encrypt(DER, BINARY)


def attribute(level, name, data):
    return struct.pack("<BII", level, name, len(data)) + data + struct.pack("<H", sum(data) % 2**16)


def with_property(name, data):
    padded = data + b"\0" * (-len(data) % 4)
    return attribute(
        MESSAGE, PROPERTIES, struct.pack("<IHHII", 1, 0x102, name, 1, len(data)) + padded
    )


def winmail(*attributes, files=()):
    parts = [attribute(MESSAGE, CODEPAGE, struct.pack("<II", 1252, 0)), *attributes]
    for name, content in files:
        parts.append(attribute(ATTACHMENT, NEW_FILE, bytes(14)))
        parts.append(attribute(ATTACHMENT, FILE_NAME, name.encode("cp1252") + b"\0"))
        parts.append(attribute(ATTACHMENT, FILE_DATA, content))
    return struct.pack("<IH", 0x223E9F78, 1) + b"".join(parts)


def calendar(*lines, method="REQUEST", events=1):
    event = ["BEGIN:VEVENT", "UID:1@fern.example", *lines, "END:VEVENT"]
    whole = ["BEGIN:VCALENDAR", "VERSION:2.0", f"METHOD:{method}", *event * events, "END:VCALENDAR"]
    return "\r\n".join(whole).encode()
