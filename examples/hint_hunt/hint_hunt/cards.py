WORDS = """anchor apple bell bridge brush cable camel castle cloud comet crown desert dragon drum eagle engine fence
    flute forest ghost glove hammer honey island jelly kite ladder lemon magnet mirror needle oasis orbit paper piano
    queen river robot saddle shadow spider tiger train tulip valley violin wagon whale winter yacht zebra"""
KEY = ["red"] * 6 + ["blue"] * 5 + ["tan"] * 4 + ["black"]
SHADES = {"red": "crimson", "blue": "royalblue", "tan": "tan", "black": "black"}
