import os

from sigmaconv.pipeline.processes.tasks import Task, results_of


class Doubling(Task):
    def __call__(self):
        if 2 in self.items:
            os._exit(1)
        return [2 * item for item in self.items]

    def failed(self, item, problem):
        return problem.code


def test_an_item_that_ends_its_process_costs_only_itself():
    tasks = [Doubling([1, 2]), Doubling([3])]
    assert list(results_of(tasks, jobs=2)) == [2, "worker_died", 6]
