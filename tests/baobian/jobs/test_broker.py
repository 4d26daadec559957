from concurrent.futures import ThreadPoolExecutor, wait

import pytest
from kombu import Connection

from baobian.jobs.broker import Transport


@pytest.fixture
def connect(tmp_path):
    return lambda: Connection(transport=Transport, transport_options={"folder": str(tmp_path)})


def send(connect, numbers, queue="quick"):
    with connect() as connection:
        producer = connection.Producer()
        for number in numbers:
            producer.publish([number], routing_key=queue)


def take_all(connect, queue="quick"):
    with connect() as connection:
        messages = iter(lambda: connection.default_channel.basic_get(queue, no_ack=True), None)
        return [message.payload[0] for message in messages]


def test_each_queue_gives_its_own_messages_in_order(connect, tmp_path):
    send(connect, range(20))
    send(connect, [99], "models")
    assert take_all(connect) == list(range(20))
    assert take_all(connect, "models") == [99]
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("damage", [b"", b'{"body": "W1', b"\0" * 64, b"\xff\xfe\xfd"])
def test_a_damaged_message_is_dropped_and_the_next_one_arrives(connect, tmp_path, caplog, damage):
    (tmp_path / "0_damaged.quick.msg").write_bytes(damage)
    send(connect, [7])
    assert take_all(connect) == [7]
    assert "damaged message" in caplog.text
    assert list(tmp_path.iterdir()) == []


def test_workers_that_read_during_the_sending_get_each_message_once(connect):
    def work():
        taken = []
        while wait([sending], timeout=0.001).not_done:
            taken += take_all(connect)
        return taken + take_all(connect)

    with ThreadPoolExecutor(3) as pool:
        sending = pool.submit(send, connect, range(300))
        workers = [pool.submit(work) for _ in range(2)]
    assert sorted(number for worker in workers for number in worker.result()) == list(range(300))


def test_a_queue_is_counted_and_purged_alone(connect):
    send(connect, range(3))
    send(connect, [99], "models")
    with connect() as connection:
        assert connection.default_channel.queue_declare("quick").message_count == 3
        assert connection.default_channel.queue_purge("quick") == 3
    assert (take_all(connect), take_all(connect, "models")) == ([], [99])
