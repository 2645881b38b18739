<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="parts" tilewidth="288" tileheight="288" tilecount="12" columns="0" objectalignment="center">
 <grid orientation="orthogonal" width="1" height="1"/>
 <tile id="0" type="Checkpoint">
  <image source="../art/brazier.png" width="64" height="64"/>
 </tile>
 <tile id="1" type="Coin" x="0" y="0" width="48" height="48">
  <image source="../art/coin.png" width="288" height="48"/>
 </tile>
 <tile id="2" type="Door" x="0" y="0" width="160" height="192">
  <image source="../art/door.png" width="320" height="192"/>
 </tile>
 <tile id="3" type="Drain">
  <image source="../art/drain.png" width="80" height="80"/>
 </tile>
 <tile id="4" type="Eel" x="0" y="0" width="128" height="64">
  <image source="../art/eel.png" width="128" height="256"/>
 </tile>
 <tile id="5" type="Gate">
  <image source="../art/gate.png" width="48" height="192"/>
 </tile>
 <tile id="6" type="Lever" x="0" y="0" width="96" height="96">
  <image source="../art/lever.png" width="480" height="96"/>
 </tile>
 <tile id="7" type="Lift">
  <image source="../art/lift.png" width="192" height="32"/>
 </tile>
 <tile id="8" type="Raft">
  <image source="../art/raft.png" width="144" height="48"/>
 </tile>
 <tile id="9" type="Spout">
  <image source="../art/spout.png" width="64" height="64"/>
 </tile>
 <tile id="10" type="Torch">
  <image source="../art/torch.png" width="64" height="64"/>
 </tile>
 <tile id="11" type="Wheel">
  <image source="../art/wheel.png" width="288" height="288"/>
 </tile>
</tileset>
