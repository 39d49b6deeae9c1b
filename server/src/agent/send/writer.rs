//! Writes the frames of one tick, on several threads if there are many.

use rayon_core::ThreadPool;
use throng_share::Time;

use super::frame_sink::FrameSink;
use super::outbox::{FlushResult, Outbox};
use crate::store::ConnectionId;

/// Writing fewer frames than this takes less time than waking another thread.
const MIN_FRAMES_PER_THREAD: usize = 256;
/// Outboxes are prefetched in groups, because cache misses overlap only without a system call between them.
const PREFETCH_GROUP_SIZE: usize = 16;

/// The time and the threads that one flush may use.
pub struct FlushLimits<'a> {
    /// Returns the current time. It is called once per frame.
    pub clock: &'a (dyn Fn() -> Time + Sync),
    /// Frames that are not written by this time are postponed to the next tick, so overload only delays delivery.
    pub deadline: Time,
    /// The threads that write frames besides the calling one.
    pub writer_pool: Option<&'a ThreadPool>,
}

#[derive(Default)]
pub struct FlushReport {
    pub sent_frames: u64,
    pub sent_bytes: u64,
    pub postponed_frames: u64,
    /// The connections whose result was [`FlushResult::NeedsSnapshot`].
    pub needing_snapshot: Vec<ConnectionId>,
    /// The connections whose result was [`FlushResult::SlowConsumer`].
    pub slow_consumers: Vec<ConnectionId>,
}

impl FlushReport {
    fn merge_from(&mut self, other: FlushReport) {
        self.sent_frames += other.sent_frames;
        self.sent_bytes += other.sent_bytes;
        self.postponed_frames += other.postponed_frames;
        self.needing_snapshot.extend(other.needing_snapshot);
        self.slow_consumers.extend(other.slow_consumers);
    }
}

/// Writes one frame for each of `outboxes`, approximately in order, until the deadline in `limits`.
pub fn write_frames<S: FrameSink>(outboxes: Vec<&mut Outbox<S>>, limits: &FlushLimits) -> FlushReport {
    let max_thread_count = outboxes.len() / MIN_FRAMES_PER_THREAD;
    let Some(pool) = limits.writer_pool.filter(|_| max_thread_count > 1) else {
        return write_partition(outboxes, limits);
    };
    let thread_count = max_thread_count.min(1 + pool.current_num_threads());
    let partition_size = outboxes.len().div_ceil(thread_count);
    let mut partitions: Vec<_> = (0..thread_count).map(|_| Vec::with_capacity(partition_size)).collect();
    // Round-robin, so that every thread starts at the front of `outboxes`.
    for (index, outbox) in (0..thread_count).cycle().zip(outboxes) {
        partitions[index].push(outbox);
    }

    let local_partition = partitions.pop().unwrap_or_default();
    let mut pool_reports: Vec<_> = partitions.iter().map(|_| FlushReport::default()).collect();
    let mut report = pool.in_place_scope(|scope| {
        for (partition, pool_report) in partitions.into_iter().zip(&mut pool_reports) {
            scope.spawn(|_| *pool_report = write_partition(partition, limits));
        }
        write_partition(local_partition, limits)
    });
    for pool_report in pool_reports {
        report.merge_from(pool_report);
    }
    report
}

fn write_partition<S: FrameSink>(mut outboxes: Vec<&mut Outbox<S>>, limits: &FlushLimits) -> FlushReport {
    let mut report = FlushReport { postponed_frames: outboxes.len() as u64, ..FlushReport::default() };
    let mut frame = Vec::new();
    for group in outboxes.chunks_mut(PREFETCH_GROUP_SIZE) {
        for outbox in group.iter() {
            outbox.prefetch_state();
        }
        for outbox in group {
            let now = (limits.clock)();
            if now > limits.deadline {
                return report;
            }
            report.postponed_frames -= 1;
            match outbox.write_frame(now, &mut frame) {
                FlushResult::Sent { byte_count } => {
                    report.sent_frames += 1;
                    report.sent_bytes += byte_count as u64;
                }
                FlushResult::NotSent => {}
                FlushResult::NeedsSnapshot => report.needing_snapshot.push(outbox.connection_id),
                FlushResult::SlowConsumer => report.slow_consumers.push(outbox.connection_id),
            }
        }
    }
    report
}

#[cfg(test)]
mod tests {
    use rayon_core::ThreadPoolBuilder;

    use super::*;

    #[test]
    fn each_frame_is_written_once_or_postponed_with_and_without_a_pool() {
        let pool = ThreadPoolBuilder::new().num_threads(2).build().unwrap();
        for writer_pool in [None, Some(&pool)] {
            let mut outboxes: Vec<_> =
                (0..1000).map(|id| Outbox::new(ConnectionId(id), Vec::new())).collect();
            for outbox in &mut outboxes {
                outbox.push_pong(0, Time(0), Time(0));
            }
            let mut write_until = |deadline| {
                let limits = FlushLimits { clock: &|| Time(1), deadline, writer_pool };
                write_frames(outboxes.iter_mut().collect(), &limits)
            };
            let late_report = write_until(Time(0));
            assert_eq!((late_report.sent_frames, late_report.postponed_frames), (0, 1000));
            let report = write_until(Time(1));
            assert_eq!((report.sent_frames, report.postponed_frames), (1000, 0));
            assert!(outboxes.iter().all(|outbox| outbox.sink.len() as u64 * 1000 == report.sent_bytes));
        }
    }
}
