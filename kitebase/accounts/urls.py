"""The routes of the team and account pages."""

from django.urls import path

from kitebase.accounts.views import account, issuer, passwords, sso, team

urlpatterns = [
    path("team/", team.team_page, name="team"),
    path("team/<id:pk>/", team.teammate_page, name="teammate"),
    path("team/<id:pk>/link/", team.send_link, name="send_link"),
    path("team/<id:pk>/unlink/", team.unlink, name="unlink_teammate"),
    path("setup/sign-in/", issuer.issuer_page, name="issuer"),
    path("setup/sign-in/change/", issuer.change, name="change_issuer"),
    path("accounts/sso/", sso.set_out, name="sso"),
    path("accounts/sso/callback/", sso.callback, name="sso_callback"),
    path("accounts/me/unlink/", account.unlink, name="unlink"),
    path("accounts/me/", account.account_page, name="account"),
    path("accounts/me/mute/", account.mute, name="mute"),
    path("accounts/me/languages/", account.languages, name="languages"),
    path("accounts/me/password/", passwords.ChangePassword.as_view(), name="change_password"),
    path("accounts/me/tokens/<id:pk>/revoke/", account.revoke_token, name="revoke_token"),
    path("accounts/reset/", passwords.forgotten, name="forgotten"),
    path("accounts/reset/<uidb64>/<token>/", passwords.SetPassword.as_view(), name="set_password"),
]
