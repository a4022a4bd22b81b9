from django.contrib.auth.views import LogoutView
from django.urls import include, path
from django.views.generic import TemplateView

from wearables.providers.registry import apis
from wearables.views import (
    accounts,
    athlete,
    charts,
    erasing,
    home,
    invitations,
    journal,
    new_athlete,
    sharing,
    tasks,
    thresholds,
    transfer,
)

urlpatterns = [
    path("", home.home, name="home"),
    path("privacy/", TemplateView.as_view(template_name="privacy.html"), name="privacy"),
    path("terms/", TemplateView.as_view(template_name="terms.html"), name="terms"),
    path("login/", accounts.sign_in, name="login"),
    path("logout/", LogoutView.as_view(), name="logout"),
    path("account/", accounts.change_password, name="account"),
    path("setup/<str:secret>/", accounts.set_up, name="setup"),
    path("invitation/<str:secret>/", invitations.accept, name="invitation"),
    path("reset/<str:secret>/", accounts.reset_password, name="reset"),
    path("users/<int:pk>/reset-link/", accounts.reset_link, name="reset_link"),
    path("intervals/who/", new_athlete.pick_member, name="pick_new_member"),
    path("athletes/<int:pk>/", athlete.page, name="athlete"),
    path("athletes/<int:pk>/sync/", athlete.sync_now, name="sync_now"),
    path("athletes/<int:pk>/<slug:name>.png", charts.chart, name="chart"),
    path("athletes/<int:pk>/sharing/", sharing.sharing, name="sharing"),
    path("athletes/<int:pk>/thresholds/", thresholds.page, name="thresholds"),
    path("athletes/<int:pk>/journal/", journal.page, name="journal"),
    path("athletes/<int:pk>/journal/<int:number>/", journal.edit, name="journal_entry"),
    path("athletes/<int:pk>/not-me/", sharing.not_me, name="not_me"),
    path("athletes/<int:pk>/invite/", invitations.invite, name="invite"),
    path("athletes/<int:pk>/disconnect/<slug:provider>/", erasing.disconnect, name="disconnect"),
    path("athletes/<int:pk>/erase/<slug:provider>/", erasing.erase_connection, name="erase_connection"),
    path("athletes/<int:pk>/import/", transfer.upload, name="import"),
    path("athletes/<int:pk>/imports/<int:number>/undo/", erasing.undo_import, name="undo_import"),
    path("athletes/<int:pk>/export/", transfer.export, name="export"),
    path("athletes/<int:pk>/erase/", erasing.erase_athlete, name="erase_athlete"),
    path("tasks/<int:number>/", tasks.page, name="task"),
    path("tasks/<int:number>/cancel/", tasks.cancel, name="cancel_task"),
    *(path("", include(api.urls)) for api in apis().values()),
]
