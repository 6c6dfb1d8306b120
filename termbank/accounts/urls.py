from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import LogoutView
from django.urls import path

from termbank.accounts import sign_on_views, team_views, views

app_name = "accounts"
urlpatterns = [
    path("login/", views.SignInView.as_view(), name="login"),
    path("logout/", login_not_required(LogoutView.as_view()), name="logout"),
    path("sign-on/", sign_on_views.start, name="sign-on"),
    path("sign-on/back/", sign_on_views.finish, name="signed-on"),
    path("setup/", views.first_start, name="first-start"),
    path("join/", views.invitation, name="invitation"),
    path("reset/", views.reset, name="reset"),
    path("account/password/", views.change_password, name="password"),
    path("people/", views.people, name="people"),
    path("banks/<bank:slug>/team/", team_views.team, name="team"),
    path("banks/<bank:slug>/team/members/<int:pk>/", team_views.member, name="member"),
    path("banks/<bank:slug>/team/invitations/<int:pk>/withdraw/", team_views.withdraw, name="withdraw"),
]
