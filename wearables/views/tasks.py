"""Following and cancelling long work."""

from django.contrib import messages
from django.db import transaction
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from wearables.access import visible_to
from wearables.models import Athlete, Task, User
from wearables.storage.turns import unless_locked
from wearables.tasks import queue, runner
from wearables.views.guards import signed_in


def _visible(user: User) -> QuerySet[Task]:
    """Once an athlete has an account, what they import is not their coaches' to follow."""
    tasks = Task.objects.select_related("athlete")
    if user.is_superuser:
        return tasks
    theirs = Q(user=user) | Q(athlete__user=user) | Q(athlete__user=None) | Q(kind=Task.Kind.REGROUP)
    return tasks.filter((Q(athlete__in=visible_to(user)) & theirs) | Q(athlete=None, user=user))


def to_show(user: User, athlete: Athlete | None = None) -> list[Task]:
    """What is under way, and how the user's own ended while they were not looking."""
    unseen = Q(user=user, is_seen=False) & ~Q(kind=Task.Kind.ERASE, state=Task.State.DONE)
    unseen |= Q(kind=Task.Kind.REGROUP, state=Task.State.FAILED)
    tasks = _visible(user).filter(Q(state__in=Task.UNFINISHED) | unseen)
    found = list(tasks.filter(Q(athlete=athlete) | Q(athlete=None)) if athlete else tasks)
    if any(task.is_unfinished for task in found):
        runner.wake()
    return found


def follow(task: Task) -> HttpResponse:
    transaction.on_commit(runner.wake)
    return redirect("task", task.pk)


@signed_in
def page(request: HttpRequest, user: User, number: int) -> HttpResponse:
    task = get_object_or_404(_visible(user), pk=number)
    if task.is_unfinished:
        runner.wake()
    if "progress" in request.GET:
        return JsonResponse({"over": not task.is_unfinished, "status": task.status, "done": task.step_done})
    if task.user == user and not task.is_unfinished and not task.is_seen:
        unless_locked(lambda: Task.objects.filter(pk=task.pk).update(is_seen=True))
    return render(request, "task.html", {"task": task, "title": str(task)})


@signed_in
@require_POST
def cancel(request: HttpRequest, user: User, number: int) -> HttpResponse:
    task = get_object_or_404(_visible(user), pk=number)
    if not queue.cancel(task) and task.state != Task.State.CANCELLED:
        messages.warning(request, "It was too late to cancel this.")
    return redirect("task", task.pk)
