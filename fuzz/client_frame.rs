//! Fuzzes the request decoder. A frame must be rejected or round-trip, and a decoded move must not enter a wall.
#![no_main]

use throng_share::protocol::{Hello, Request, decode, encode};
use throng_share::walk::DEFAULT_SPEED;
use throng_share::{Point, Terrain, Time, Walk};

libfuzzer_sys::fuzz_target!(|frame: &[u8]| {
    Hello::parse_version(frame);
    let Ok(request) = decode::<Request>(frame) else { return };
    assert_eq!(decode::<Request>(&encode(&request)).unwrap(), request);
    if let Request::Move { command } = request {
        let mut terrain = Terrain::new_open(8, 8);
        for column in 0..8 {
            terrain.set_solid(column, column * 3 % 8);
        }
        let initial_walk = Walk::new_stationary(Time(0), Point::new(150, 50), DEFAULT_SPEED);
        let walk = command.apply_to_walk(&initial_walk, &terrain);
        assert!((0..100).all(|index| terrain.is_free(walk.position_at(walk.start_time() + index * 37))));
    }
});
