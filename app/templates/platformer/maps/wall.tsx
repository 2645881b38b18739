<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="wall" tilewidth="64" tileheight="64" tilecount="56" columns="8">
 <image source="../art/wall.png" width="512" height="448"/>
</tileset>
